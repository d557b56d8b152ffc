"""Asks forager and Hive the same questions.

An answer is {"lines": [...]}, with the "type" of an expression; or {"refused": message}.
"""

import re

from testbed.hive import HiveError

_BATCH = 100
_ENDS_IN_ORDER_BY = re.compile(r"\border by\b(?:[^();]|\([^()]*\))*$", re.IGNORECASE)


class RefusalError(Exception):
    pass


class _Side:
    def script(self, text):
        try:
            lines = self._lines(text)
        except RefusalError as refusal:
            return {"refused": str(refusal)}
        return {"lines": lines if _ENDS_IN_ORDER_BY.search(text) else sorted(lines)}

    def expressions(self, table, texts):
        """Selects many at once, and halves a batch that fails or whose values hold tabs or line ends."""
        if not texts:
            return []
        if len(texts) > _BATCH:
            return [a for at in range(0, len(texts), _BATCH) for a in self.expressions(table, texts[at : at + _BATCH])]
        query = f"SELECT {', '.join(f'{text} AS e{n}' for n, text in enumerate(texts))} FROM {table.name}"
        try:
            types, lines = self._typed_lines(query)
        except RefusalError as refusal:
            if len(texts) == 1:
                return [{"refused": str(refusal)}]
        else:
            fields = [line.split("\t") if len(texts) > 1 else [line] for line in lines]
            if all(len(row) == len(texts) for row in fields):
                return [{"type": type, "lines": [row[n] for row in fields]} for n, type in enumerate(types)]
        half = len(texts) // 2
        return self.expressions(table, texts[:half]) + self.expressions(table, texts[half:])

    def _lines(self, script):
        return self.run(script).decode(errors="replace").split("\n")[:-1]


class ForagerSide(_Side):
    def __init__(self, forager):
        self._forager = forager

    def run(self, script):
        result = self._forager.run(script, "-S", code=None)
        if result.code != 0:
            raise RefusalError(result.stderr.strip() if result.code == 1 else f"a bug in forager: exit {result.code}")
        return result.stdout

    def _typed_lines(self, query):
        lines = self._lines(f"EXPLAIN {query}; SET end.of.plan; {query}")
        return re.split(r"(?:^select|,) e\d+: ", lines[0])[1:], lines[lines.index("end.of.plan is undefined") + 1 :]


class HiveSide(_Side):
    def __init__(self, hive):
        self._hive = hive

    def run(self, script):
        try:
            # Hive 3.1's vectorised operators give wrong decimals, and its row-by-row ones are the reference.
            return self._hive.run(f"SET hive.vectorized.execution.enabled=false;\n{script}")
        except HiveError as error:
            raise RefusalError(str(error).strip().split("\n")[0][:160]) from None
        finally:
            self._hive.reset()

    def _typed_lines(self, query):
        lines = self._lines(query)
        return self._hive.types(query), lines
