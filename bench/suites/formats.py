"""Writing and reading every file format on local disk, with flat and with nested rows."""

import shutil
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bench.agreement import agree
from bench.datasets import ORDER_COLUMNS, PEOPLE, orders, text_table
from bench.harness import Bench, local_url
from bench.tables import Table, megabytes, seconds
from testbed.generate import Lines


class _Format(NamedTuple):
    name: str
    storage: str
    properties: str = ""
    codec: str = ""  # For the formats that take it from Hadoop's settings.
    nests: bool = True


_SERDES = "org.apache.hadoop.hive.serde2"
_FORMATS = (
    _Format("Text", "STORED AS TEXTFILE"),
    _Format("Text, gzip", "STORED AS TEXTFILE", codec="GzipCodec"),
    _Format("Quoted CSV", f"ROW FORMAT SERDE '{_SERDES}.OpenCSVSerde' STORED AS TEXTFILE", nests=False),
    _Format("JSON", f"ROW FORMAT SERDE '{_SERDES}.JsonSerDe' STORED AS TEXTFILE"),
    _Format("SequenceFile", "STORED AS SEQUENCEFILE"),
    _Format("RCFile, text cells", f"ROW FORMAT SERDE '{_SERDES}.columnar.ColumnarSerDe' STORED AS RCFILE"),
    _Format("RCFile", "STORED AS RCFILE"),
    _Format("RCFile, Snappy", "STORED AS RCFILE", codec="SnappyCodec"),
    _Format("ORC, zlib", "STORED AS ORC", "'orc.compress' = 'ZLIB'"),
    _Format("ORC, Snappy", "STORED AS ORC", "'orc.compress' = 'SNAPPY'"),
    _Format("Parquet, Snappy", "STORED AS PARQUET", "'parquet.compression' = 'SNAPPY'"),
)


def run(bench: Bench) -> Iterator[Table]:
    flat = dict.fromkeys(PEOPLE.columns, "STRING")
    yield _measure(bench, "people", PEOPLE.lines, flat, bench.rows // 10, _FORMATS)
    nesting = tuple(form for form in _FORMATS if form.nests)
    yield _measure(bench, "nested orders", orders, ORDER_COLUMNS, bench.rows // 20, nesting)


def _insert(form: _Format, table: str, source: str) -> str:
    compress = (
        "SET hive.exec.compress.output=true;"
        f" SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.{form.codec}; "
    )
    return f"{compress if form.codec else ''}INSERT OVERWRITE TABLE {table} SELECT * FROM {source}"


def _measure(
    bench: Bench, what: str, lines: Lines, columns: Mapping[str, str], rows: int, formats: tuple[_Format, ...]
) -> Table:
    declared = ", ".join(f"{name} {kind}" for name, kind in columns.items())
    source, folder = bench.name("source"), bench.folder / "format"
    bench.sql(text_table(source, declared, local_url(lines, rows)))
    expected = bench.digest_query(f"SELECT * FROM {source}")
    agree(what, {"lines": rows, "rows read": expected.lines})
    note = "A write includes reading the rows from text. A read counts the values of every column."
    results = Table(f"Formats: {rows:,} {what}", note)
    for form in formats:
        table = bench.name("format")
        properties = f" TBLPROPERTIES ({form.properties})" if form.properties else ""
        bench.sql(f"CREATE EXTERNAL TABLE {table} ({declared}) {form.storage} LOCATION 'file://{folder}'{properties}")
        write = bench.time(f"writing {what}, {form.name}", bench.forager(_insert(form, table, source)))
        count = f"SELECT {', '.join(f'count({name})' for name in columns)} FROM {table}"
        read = bench.time(f"reading {what}, {form.name}", bench.forager(count))
        agree(form.name, {"written": expected, "read back": bench.digest_query(f"SELECT * FROM {table}")})
        results.rows.append(
            {
                "Work": form.name,
                "Write": seconds(write.wall),
                "Write CPU": seconds(write.cpu),
                "Read": seconds(read.wall),
                "Read CPU": seconds(read.cpu),
                "Peak memory": megabytes(max(write.peak_bytes, read.peak_bytes)),
                "Files": megabytes(sum(file.stat().st_size for file in folder.iterdir())),
            }
        )
        shutil.rmtree(folder)
    return results
