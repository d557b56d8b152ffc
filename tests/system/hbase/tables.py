"""Statements that the HBase tests share."""

HANDLER = "STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'"


def create(name, columns, mapping=None, *, on=None, external=False, row_format="", **properties):
    """A CREATE TABLE over the HBase table `on`, by default `name`. A double underscore in a property is a dot."""
    properties = {"hbase.table.name": on or name} | {key.replace("__", "."): value for key, value in properties.items()}
    serde = "" if mapping is None else f'WITH SERDEPROPERTIES ("hbase.columns.mapping" = "{mapping}")'
    listed = ", ".join(f"'{key}' = '{value}'" for key, value in properties.items())
    kind = "EXTERNAL TABLE" if external else "TABLE"
    return f"CREATE {kind} {name} ({columns}) {row_format} {HANDLER} {serde} TBLPROPERTIES ({listed});\n"


def attach(name, on, columns, mapping, **properties):
    return create(name, columns, mapping, on=on, external=True, **properties)


def text_table(name, folder, columns, lines):
    """Writes comma-separated `lines` below `folder`, and gives the CREATE TABLE over them."""
    (folder / name).mkdir()
    (folder / name / "rows.csv").write_text("".join(f"{line}\n" for line in lines))
    return (
        f"CREATE EXTERNAL TABLE {name} ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"
        f" LOCATION 'file://{folder / name}';\n"
    )


def _as_bytes(text):
    return text.encode() if isinstance(text, str) else text


class Space:
    """One family of an HBase table."""

    def __init__(self, judge, table, family):
        self._judge, self.table, self.family = judge, table, family

    def attach(self, columns, mapping, name="t", **properties):
        """The CREATE TABLE for a mapping in which @ stands for the family."""
        return attach(name, self.table, columns, mapping.replace("@", self.family), **properties)

    def put(self, *cells):
        """Writes (row, qualifier, value[, timestamp]) through HBase's own client."""
        prefix = f"{self.family}:".encode()
        self._judge.put(self.table, [(row, prefix + _as_bytes(qualifier), *rest) for row, qualifier, *rest in cells])

    def cells(self):
        """(row, qualifier, value, timestamp), as HBase's own client sees them."""
        prefix = f"{self.family}:".encode()
        found = [cell for cell in self._judge.scan(self.table) if cell.column.startswith(prefix)]
        return [(cell.row, cell.column.removeprefix(prefix), cell.value, cell.timestamp) for cell in found]

    def values(self):
        return [cell[:3] for cell in self.cells()]
