"""Random queries over the generator's table, made of its expressions."""

from differential.generator.expressions import Generator
from differential.generator.values import COLUMNS, TABLE

# Hive's shuffle tells -0.0 from 0.0 and sorts NULLs in collections by their bytes, so keys have neither.
_KEY_TYPES = ["boolean", "tinyint", "int", "int", "bigint", "decimal", "string", "string", "date", "timestamp"]
_VALUE_TYPES = [*_KEY_TYPES, "double", "smallint", "array<int>", "map<string,int>"]

# Each with the type that it takes. Sums of doubles depend on their order, and are left to the suite of aggregates.
_TOTALS = [
    ("count({})", "double"),
    ("sum({})", "int"),
    ("sum({})", "smallint"),
    ("avg({})", "int"),
    *((f"{extreme}({{}})", type) for extreme in ("min", "max") for type in _KEY_TYPES),
]
_AGGREGATES = [*_TOTALS, ("count(DISTINCT {})", "string"), ("sort_array(collect_set({}))", "int")]
_FRAMES = ["", "", "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"]
_JOINS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LEFT SEMI JOIN"]
_SETS = ["UNION", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"]


class QueryGenerator:
    def __init__(self, random):
        self._random = random

    def query(self):
        shapes = [self._filter, self._groups, self._groups, self._join, self._join, self._window, self._set]
        return self._random.choice([*shapes, self._subquery, self._lateral_view, self._top])()

    def _expression(self, type, columns=COLUMNS):
        return Generator(self._random, columns).expression(type, self._random.choice([0, 1, 1, 2]))

    def _types(self, types, most):
        return self._random.choices(types, k=self._random.randint(1, most))

    def _items(self, types, columns=COLUMNS):
        return ", ".join(f"{self._expression(type, columns)} c{n}" for n, type in enumerate(types))

    def _where(self, columns=COLUMNS):
        return self._random.choice(["", f" WHERE {self._expression('boolean', columns)}"])

    def _derived(self, alias, types):
        """A subquery for FROM, and its columns."""
        text = f"(SELECT {self._items(types)} FROM {TABLE.name}{self._where()}) {alias}"
        return text, {f"{alias}.c{n}": type for n, type in enumerate(types)}

    def _call(self, functions, columns):
        template, type = self._random.choice(functions)
        return template.format(self._expression(type, columns))

    def _filter(self):
        source, columns = self._derived("q", self._types(_VALUE_TYPES, 4))
        distinct = self._random.choice(["", "DISTINCT "])
        return (
            f"SELECT {distinct}{self._items(self._types(_KEY_TYPES, 3), columns)} FROM {source}{self._where(columns)}"
        )

    def _groups(self):
        keys = self._types(_KEY_TYPES, 2)
        source, columns = self._derived("q", [*keys, "int", "string", "date"])
        names = ", ".join(list(columns)[: len(keys)])
        others = dict(list(columns.items())[len(keys) :])
        totals = ", ".join(self._call(_AGGREGATES, others) for _ in range(2))
        form = self._random.choice(["", "", " WITH ROLLUP", " WITH CUBE", " HAVING count(*) > 1"])
        return f"SELECT {names}, count(*), {totals} FROM {source} GROUP BY {names}{form}"

    def _join(self):
        key = self._random.choice(_KEY_TYPES)
        left, lefts = self._derived("x", [key, *self._types(_KEY_TYPES, 2)])
        right, rights = self._derived("y", [key, *self._types(_KEY_TYPES, 2)])
        join = self._random.choice(_JOINS)
        more = self._random.choice(["", *(f" AND {self._expression('boolean', side)}" for side in (lefts, rights))])
        visible = lefts if "SEMI" in join else lefts | rights
        return f"SELECT {', '.join(visible)} FROM {left} {join} {right} ON x.c0 = y.c0{more}{self._where(visible)}"

    def _window(self):
        source, columns = self._derived("q", ["boolean", self._random.choice(_KEY_TYPES), "int", "string"])
        order = f"ORDER BY c1 {self._random.choice(['', 'DESC', 'NULLS LAST', 'DESC NULLS FIRST'])}"
        window = self._random.choice(["PARTITION BY c0 ", ""]) + order
        rank = self._random.choice(["rank", "dense_rank", "percent_rank", "cume_dist"])
        total = f"{self._call(_TOTALS, columns)} OVER ({window} {self._random.choice(_FRAMES)})"
        return f"SELECT c0, c1, {rank}() OVER ({window}), {total} FROM {source}"

    def _set(self):
        types = self._types([type for type in _KEY_TYPES if type != "decimal"], 2)
        sides = (f"SELECT {self._items(types)} FROM {TABLE.name}{self._where()}" for _ in range(2))
        return f" {self._random.choice(_SETS)} ".join(sides)

    def _subquery(self):
        types = self._random.choices([type for type in _KEY_TYPES if type != "decimal"], k=2)
        (outer, _), (inner, _) = self._derived("x", types), self._derived("y", types)
        link = self._random.choice(["", " WHERE y.c1 = x.c1"])
        tests = [
            f"x.c0 IN (SELECT y.c0 FROM {inner}{link})",
            f"x.c0 NOT IN (SELECT y.c0 FROM {inner}{link})",
            f"EXISTS (SELECT 1 FROM {inner} WHERE y.c0 = x.c0)",
            f"NOT EXISTS (SELECT 1 FROM {inner} WHERE y.c0 = x.c0)",
            f"x.c0 <= (SELECT max(y.c0) FROM {inner}{link})",
        ]
        return f"SELECT * FROM {outer} WHERE {self._random.choice(tests)}"

    def _lateral_view(self):
        type = self._random.choice(["array<int>", "array<string>", "map<string,int>"])
        view = f"LATERAL VIEW {self._random.choice(['', 'OUTER '])}explode({self._expression(type)}) made"
        return f"SELECT {self._items(self._types(_KEY_TYPES, 2))}, made.* FROM {TABLE.name} {view}{self._where()}"

    def _top(self):
        types = self._types(_KEY_TYPES, 3)
        order = ", ".join(f"c{n} {self._random.choice(['', 'DESC'])}" for n in range(len(types)))
        return f"SELECT {self._items(types)} FROM {TABLE.name} ORDER BY {order} LIMIT {self._random.randint(1, 8)}"
