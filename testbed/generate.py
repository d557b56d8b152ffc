"""Made-up text files, built a column at a time with Arrow. The same arguments always give the same bytes."""

import inspect
import itertools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from testbed import install

type Column = Any  # An Arrow array, or a string that stands in every row.

_BATCH_ROWS = 250_000


def choices(values: Iterable[str]) -> Column:
    return pa.array(list(values), pa.string())


def join(*parts: Column, by: str = "") -> Column:
    texts = [part if isinstance(part, str) else part.cast(pa.string()) for part in parts]
    return pc.binary_join_element_wise(*texts, by)


def remainder(numbers: Column, divisor: int) -> Column:
    return pc.subtract(numbers, pc.multiply(pc.divide(numbers, divisor), divisor))


_HEX = choices(f"{number:03x}" for number in range(4096))


class Batch:
    """Draws random columns for some consecutive rows."""

    def __init__(self, rows: range) -> None:
        self._rows = rows
        self._seeds = itertools.count(rows.start * 1000 + 1)

    def integers(self, low: int, high: int) -> Column:
        """From `low` until before `high`."""
        fractions = pc.random(len(self._rows), initializer=next(self._seeds))
        return pc.add(pc.floor(pc.multiply(fractions, high - low)).cast(pa.int64()), low)

    def pick(self, values: Column) -> Column:
        return values.take(self.integers(0, len(values)))

    def hex(self, digits: int) -> Column:
        """`digits` is a multiple of 3."""
        return join(*(self.pick(_HEX) for _ in range(digits // 3)))

    def distinct(self, limit: int) -> Column:
        """Scattered numbers below `limit`, which differ between any `limit` consecutive rows of the file."""
        prime = 2_654_435_761
        return remainder(pc.multiply(pa.arange(self._rows.start, self._rows.stop), prime), limit)


type Lines = Callable[[Batch], Column]


def write(path: Path, lines: Lines, rows: range) -> None:
    with path.open("wb") as file:
        for start in range(0, len(rows), _BATCH_ROWS):
            text = join(lines(Batch(rows[start : start + _BATCH_ROWS])), "\n")
            file.write(text.buffers()[2][: pc.sum(pc.binary_length(text)).as_py()])


def cached(lines: Lines, rows: int) -> Path:
    """A file of that many lines in the cache, alone in its folder. Do not change it."""

    def make(folder: Path) -> None:
        (folder / "table").mkdir()
        write(folder / "table/data.txt", lines, range(rows))

    sources = [Path(source).read_bytes() for source in (__file__, inspect.getfile(lines))]
    return install.cached(f"{lines.__name__}-{rows}", sources, make) / "table/data.txt"
