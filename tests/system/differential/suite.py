"""What each file in suites/ defines as its SUITE."""

import hashlib
from dataclasses import dataclass, field

DELIMITED = "DELIMITED FIELDS TERMINATED BY '|' COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY ':'"


@dataclass(frozen=True)
class Table:
    name: str
    columns: str
    text: str
    row_format: str = DELIMITED

    def definition(self, parent):
        """Writes the table's file, and gives the statements that define it."""
        folder = parent / self.name
        folder.mkdir(exist_ok=True)
        (folder / "rows").write_text(self.text, errors="surrogateescape")
        return (
            f"DROP TABLE IF EXISTS {self.name};\n"
            f"CREATE EXTERNAL TABLE {self.name} ({self.columns}) ROW FORMAT {self.row_format} LOCATION '{folder}';\n"
        )


@dataclass(frozen=True)
class Suite:
    # Each is selected from its table, and must have Hive's type and Hive's value in each row.
    expressions: dict[Table, list[str]] = field(default_factory=dict)
    # Each must print Hive's lines: in their order if it ends in an ORDER BY. It drops what it creates.
    scripts: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)  # that scripts read
    # A pattern for the cases whose floating-point numbers may differ from Hive's in their last digits.
    inexact: str | None = None

    @property
    def all_tables(self):
        return list(dict.fromkeys([*self.expressions, *self.tables]))

    @property
    def digest(self):
        """Changes with the tables, and so tells stale answers."""
        return hashlib.sha256(repr(self.all_tables).encode()).hexdigest()[:12]


def lines(text):
    """The lines of an indented block, without blank ones."""
    return [line.strip() for line in text.split("\n") if line.strip()]


def each(text):
    """The items of an indented block, which semicolons and line ends part."""
    return [item.strip() for line in lines(text) for item in line.split(";") if item.strip()]


def rows(*each):
    """A table's text."""
    return "".join(f"{row}\n" for row in each)
