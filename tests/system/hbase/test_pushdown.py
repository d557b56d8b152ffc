"""What the servers are asked for, and that asking for less never changes an answer."""

import random
import struct
import time
from collections import defaultdict
from dataclasses import dataclass

import pytest
from hbase.tables import attach, create, text_table

from testbed.judge import Family

WORDS = ["a", "ab", "ab ", "abc", "ab~", "ab\x01", "b", "b_", "m", "ma", "z", "é"]
NUMBERS = [-128, -100, -10, -7, -1, 0, 1, 7, 10, 70, 100, 127]
FLOATS = ["-Infinity", "-2.5", "-1", "-0.0", "0", "0.5", "1", "1e30", "Infinity", "NaN"]


@dataclass(frozen=True)
class Kind:
    """A type in one storage, with bytes to store and constants to compare them with."""

    type: str
    storage: str
    cells: list[bytes]
    constants: list[str]
    field: str = ""


def _kinds():
    quoted = [f"'{word}'".replace("\x01", "\\001") for word in [*WORDS, ""]]
    words = [word.encode() for word in WORDS]
    spelt = [form.format(n).encode() for n in NUMBERS for form in ("{}", "{:04}", "{:+}", " {} ", "{}.0")]
    numbers = [*map(str, NUMBERS), "1000"]
    days = [f"DATE '{day}'" for day in ("1969-12-25", "1970-01-01", "1970-01-08")]
    times = [
        f"TIMESTAMP '{at}'"
        for at in ("1969-12-31 23:59:59.9935", "1970-01-01 00:00:00.007", "1970-01-01 00:00:00.0075")
    ]
    yield Kind("STRING", "", [*words, b"\xff", b"\xff\xff", b"\\N"], quoted)
    yield Kind("VARCHAR(3)", "", words, quoted)
    yield Kind("CHAR(3)", "", words, quoted)
    yield Kind("INT", "", [*spelt, b"x", b"-0"], numbers)
    for name, code in {"TINYINT": "b", "SMALLINT": "h", "INT": "i", "BIGINT": "q"}.items():
        yield Kind(name, "#b", [*(struct.pack(f">{code}", n) for n in NUMBERS), b"odd"], numbers)
    for name, code in {"FLOAT": "f", "DOUBLE": "d"}.items():
        cells = [struct.pack(f">{code}", float(text)) for text in [*FLOATS, "-NaN"]]
        yield Kind(name, "#b", cells, [f"CAST('{text}' AS {name})" for text in FLOATS])
    yield Kind("DATE", "#b", [struct.pack(">q", n * 86_400_000) for n in NUMBERS], days)
    yield Kind("TIMESTAMP", "#b", [struct.pack(">q", n) for n in NUMBERS], times)
    rests = (b"", b"|1", b"|2")
    yield Kind("STRUCT<a:STRING,b:INT>", "", [w + r for w in [*words, b""] for r in rests if w + r], quoted, ".a")
    yield Kind("STRUCT<a:INT,b:INT>", "", [n + r for n in spelt for r in rests], numbers, ".a")


KINDS = list(_kinds())
TIME = Kind("BIGINT", "", [], [str(number) for number in range(11)])
QUALIFIERS = ["a", "ab", "b", "p1", "p2"]


class Case:
    """A random mapping over two families of its own, with random cells."""

    def __init__(self, number, chance):
        self.name, self.chance = f"t{number}", chance
        self.families = [f"f{number}", f"g{number}"]
        self.kinds = {"k": KINDS[number % len(KINDS)]}
        self.entries = {"k": f":key{self.kinds['k'].storage}"}
        self.choices = {f"{family}:{name}": [b"1", b"2", b""] for family in self.families for name in QUALIFIERS}
        for index, cell in enumerate(chance.sample(sorted(self.choices), 4)):
            kind = self.kinds[f"c{index}"] = chance.choice(KINDS[:1] * 6 + KINDS)
            self.entries[f"c{index}"], self.choices[cell] = cell + kind.storage, kind.cells
        self.types = {name: kind.type for name, kind in self.kinds.items()}
        if chance.random() < 0.6:
            self.entries["m"] = chance.choice(self.families) + chance.choice([":", ":p.*", ":a.*"])
            self.types["m"] = "MAP<STRING,BINARY>"
        self.kinds["ts"], self.types["ts"], self.entries["ts"] = TIME, "BIGINT", ":timestamp"
        self.columns = chance.sample(sorted(self.types), len(self.types))

    def cells(self):
        for key in self.kinds["k"].cells:
            for column in self.chance.sample(sorted(self.choices), self.chance.randint(1, 6)):
                for moment in self.chance.sample(range(1, 10), self.chance.randint(1, 2)):
                    yield key, column, self.chance.choice(self.choices[column]), moment

    def statement(self, table):
        columns = ", ".join(f"{name} {self.types[name]}" for name in self.columns)
        mapping = ",".join(self.entries[name] for name in self.columns)
        return attach(
            self.name, table, columns, mapping, row_format="ROW FORMAT DELIMITED COLLECTION ITEMS TERMINATED BY '|'"
        )

    def condition(self, depth=2):
        pick = self.chance.choice
        if depth and self.chance.random() < 0.45:
            return f"({self.condition(depth - 1)} {pick(['AND', 'OR'])} {self.condition(depth - 1)})"
        name = pick(["k"] * 5 + sorted(self.kinds))
        kind = self.kinds[name]
        column, constants = name + kind.field, self.chance.sample(kind.constants, 3)
        forms = [f"{column} {operator} {constants[0]}" for operator in ("=", "=", "=", "<", "<=", ">", ">=", "!=")]
        forms += [f"{column} IN ({', '.join(constants)})", f"{column} BETWEEN {constants[0]} AND {constants[1]}"]
        forms += [f"{column} IS {pick(['', 'NOT '])}NULL", f"NOT ({column} < {constants[0]})"]
        if constants[0].startswith("'"):
            forms += [f"{column} LIKE {constants[0][:-1]}%'"] * 2
        return pick(forms)


def _by_query(output):
    answers = defaultdict(list)
    for line in output.split(b"\n#")[1:]:
        number, *values = line.removesuffix(b"\n").split(b"\t|\t")
        answers[int(number)].append(values)
    return answers


def test_a_pushed_scan_equals_a_filtered_full_one(sql, judge, table):
    chance = random.Random(4)
    cases = [Case(number, chance) for number in range(len(KINDS))]
    families = [Family(name, versions=3) for case in cases for name in case.families]
    judge.create(table, *families, splits=["7", "ab"])
    judge.put(table, [cell for case in cases for cell in case.cells()])
    sql.run("".join(case.statement(table) for case in cases))

    queries = [
        (case, chance.sample(case.columns, chance.randint(0, len(case.columns))), case.condition())
        for case in cases
        for _ in range(25)
    ]

    def answers(settings, columns_of):
        script = settings
        for number, (case, columns, condition) in enumerate(queries):
            selection = ", '|', ".join([f"'#{number}'", *columns_of(case, columns)])
            script += f"SELECT {selection} FROM {case.name} WHERE {condition};\n"
        return _by_query(b"\n" + sql.run(script).stdout)

    pushed = answers("", lambda case, columns: columns)
    full = answers("SET hive.optimize.ppd.storage=false;", lambda case, columns: case.columns)
    assert len(full) > len(queries) / 2
    for number, (case, columns, condition) in enumerate(queries):
        expected = [[row[case.columns.index(name)] for name in columns] for row in full[number]]
        assert pushed[number] == expected, f"SELECT {columns} WHERE {condition} over {case.statement(table)}"


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("SELECT * FROM t WHERE k = 'a'", ["key ranges: 'a'", "columns: @:a, @:b"]),
        ("SELECT * FROM t WHERE k BETWEEN 'a' AND 'c' OR k LIKE 'x%'", ["key ranges: ['a', 'c\\x00'), ['x', 'y')"]),
        ("SELECT * FROM n WHERE k > -2 AND k < 2", ["ranges: ['\\x00', '\\x01\\x00'), '\\xFF'"]),
        ("SELECT k FROM t WHERE a = 'x'", ["columns: @:a\n", "filter: SingleColumnValueFilter(@:a = 'x')"]),
        ("SELECT count(*) FROM t", ["filter: (FirstKeyOnlyFilter() AND KeyOnlyFilter())"]),
        ("SELECT * FROM t WHERE ts >= 100 AND ts < 200", ["time range: [100, 200)"]),
        ("SELECT * FROM t LIMIT 3", ["limit: 3"]),
    ],
)
def test_explain_shows_what_is_sent(sql, space, query, lines):
    name = space.table
    script = attach("t", name, "k STRING, a STRING, b STRING, ts BIGINT", ":key,f0:a,f0:b,:timestamp")
    script += attach("n", name, "k TINYINT, a STRING", ":key#b,f0:a")
    plan = sql.run(f"{script} EXPLAIN {query}").stdout.decode()
    for line in lines:
        assert line.replace("@", "f0") in plan


def test_the_servers_send_only_what_is_needed(sql, cluster, space, relay):
    big = "v" * 2000
    space.put(*((f"{n:04}", name, value, n) for n in range(500) for name, value in (("a", big), ("b", str(n)))))
    sql.run(space.attach("k STRING, a STRING, b INT, ts BIGINT", ":key,@:a,@:b,:timestamp"))
    many_keys = ", ".join(f"'{n:04}'" for n in range(480, 3000))
    expected_rows = {
        "SELECT b FROM t": 500,
        "SELECT k, ts FROM t": 500,
        "SELECT * FROM t LIMIT 5": 5,
        "SELECT * FROM t WHERE b = 432": 1,
        "SELECT * FROM t WHERE ts >= 490": 10,
        "SELECT * FROM t WHERE k LIKE '001%'": 10,
        f"SELECT * FROM t WHERE k IN ({many_keys})": 20,
    }
    for query, count in expected_rows.items():
        relay.calls.clear()
        assert len(sql.rows(query, *relay.options)) == count
        assert sum(call.reply_size for call in relay.calls) < 100_000, query
        assert relay.count("Scan") <= (8 if cluster.version == "1.2" else 4), query  # There a call closes each scanner.


def test_a_large_region_is_read_in_several_pieces(sql, table, tmp_path):
    count = 7000
    script = text_table("source", tmp_path, "k STRING", (f"row{number:05}" for number in range(count)))
    script += create(table, "k STRING, v STRING", COMPRESSION="SNAPPY")
    sql.run(script + f"INSERT INTO {table} SELECT /*+USE_BULKLOAD*/ k, repeat('v', 15000) FROM source")
    deadline = time.monotonic() + 30  # Of old servers only the master tells the sizes, which it learns late.
    while "3 splits" not in (plan := sql.run(f"EXPLAIN SELECT k FROM {table}").stdout.decode()):
        assert time.monotonic() < deadline, plan
    assert sql.rows(f"SELECT k FROM {table}") == [[f"row{number:05}"] for number in range(count)]
