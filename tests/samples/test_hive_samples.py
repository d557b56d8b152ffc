"""Data files from Apache Hive's source tree, some of them from writers as old as Hive 0.7.

They are not part of the project. FORAGER_SAMPLES names the folder that holds `hive/`; the default is ../shared/samples.
The expected rows come from PyArrow, or from splitting the files' bytes here.
"""

import os
import shutil
import struct
import zlib
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet
import pytest

from testbed.forager import ROOT, Forager

FOLDER = Path(os.environ.get("FORAGER_SAMPLES") or ROOT.parent / "shared/samples") / "hive"
PAIR = "k INT, v STRING"
PART = """p_partkey INT, p_name STRING, p_mfgr STRING, p_brand STRING, p_type STRING, p_size INT, p_container STRING,
    p_retailprice DOUBLE, p_comment STRING"""
ESCAPED = r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '|' ESCAPED BY '\\'"
TABLES = {
    "alltypesorc": """(ctinyint TINYINT, csmallint SMALLINT, cint INT, cbigint BIGINT, cfloat FLOAT, cdouble DOUBLE,
        cstring1 STRING, cstring2 STRING, ctimestamp1 TIMESTAMP, ctimestamp2 TIMESTAMP, cboolean1 BOOLEAN,
        cboolean2 BOOLEAN) STORED AS ORC""",
    "alltypesparquet": """(bo1 BOOLEAN, ti1 TINYINT, si1 SMALLINT, i1 INT, bi1 BIGINT, f1 FLOAT, d1 DOUBLE, s1 STRING,
        m1 MAP<STRING,STRING>, l1 ARRAY<INT>, st1 STRUCT<c1:INT,c2:STRING>) STORED AS PARQUET""",
    "create_nested_type.txt": """(a STRING, b ARRAY<STRING>, c ARRAY<MAP<STRING,STRING>>,
        d MAP<STRING,ARRAY<STRING>>)""",
    "data_with_escape.txt": f"(a STRING, b STRING, c INT) {ESCAPED}",
    "dec.parq": "(name STRING, value DECIMAL(5,2)) STORED AS PARQUET",
    "escape_crlf.txt": f"(a STRING, b STRING) {ESCAPED} TBLPROPERTIES ('serialization.escape.crlf'='true')",
    "kv1.seq": f"({PAIR}) STORED AS SEQUENCEFILE",
    "kv1.txt": f"({PAIR})",
    "lt100.txt": f"({PAIR})",
    "lt100.txt.deflate": f"({PAIR})",
    "nested_complex.txt": f"""(a INT, b {"ARRAY<" * 23}INT{">" * 23}, c {"ARRAY<" * 21}MAP<STRING,STRING>{">" * 21},
        d {"ARRAY<" * 22}STRUCT<s:STRING,i:BIGINT>{">" * 22}, e STRING)
        TBLPROPERTIES ('hive.serialization.extend.nesting.levels'='true')""",
    "null.txt": "(a DOUBLE, b INT, c STRING, d SMALLINT)",
    "parquet_external_time.parq": "(t TIMESTAMP) STORED AS PARQUET",
    "parquet_mixed_case": """(lowercase STRING, uppercase STRING, stats BIGINT, moreuppercase STRING,
        morelowercase STRING) STORED AS PARQUET""",
    "part.orc": f"({PART}) STORED AS ORC",
    "part.parquet": f"({PART}) STORED AS PARQUET",
    "part.rc": f"({PART}) STORED AS RCFILE",
    "part.seq": f"({PART}) STORED AS SEQUENCEFILE",
    "smbbucket_1.rc": f"({PAIR}) STORED AS RCFILE",
}


@pytest.fixture
def read(tmp_path):
    """The rows of a sample. Storing them first shows that none has a bad value."""

    def rows(name):
        forager = Forager(tmp_path, {"TZ": "Asia/Shanghai"})
        forager.run(f"CREATE TABLE t {TABLES[name]}")
        shutil.copy(FOLDER / name, forager.warehouse / "t")
        return forager.rows("""
            CREATE TABLE copy STORED AS ORC AS SELECT * FROM t;
            SELECT * FROM copy""")

    return rows


def parse(text, kind):
    """A printed value as PyArrow gives it."""
    if text == "NULL":
        return None
    parsers = [
        (pa.types.is_boolean, lambda: text == "true"),
        (pa.types.is_integer, lambda: int(text)),
        (pa.types.is_float32, lambda: struct.unpack("f", struct.pack("f", float(text)))[0]),
        (pa.types.is_float64, lambda: float(text)),
        (pa.types.is_decimal, lambda: Decimal(text)),
        (pa.types.is_timestamp, lambda: datetime.fromisoformat(text)),
        (pa.types.is_binary, text.encode),
    ]
    return next((parser() for applies, parser in parsers if applies(kind)), text)


def split_lines(data):
    return [line.replace("\\N", "NULL").split("\1") for line in data.decode().splitlines()]


def test_every_sample_has_a_table():
    assert {path.name for path in FOLDER.iterdir()} - {"SOURCES.md"} == set(TABLES)


@pytest.mark.parametrize(
    ("name", "reference"),
    [
        *((name, name) for name in ("alltypesorc", "dec.parq", "parquet_mixed_case", "part.orc", "part.parquet")),
        ("part.rc", "part.parquet"),
        ("part.seq", "part.parquet"),
    ],
)
def test_rows_are_those_of_pyarrow(read, name, reference):
    table = (pyarrow.orc if "orc" in reference else pyarrow.parquet).read_table(FOLDER / reference)
    rows = [list(map(parse, row, table.schema.types)) for row in read(name)]
    assert rows == [list(row.values()) for row in table.to_pylist()]


@pytest.mark.parametrize("name", ["kv1.txt", "kv1.seq", "lt100.txt", "null.txt"])
def test_rows_are_the_lines(read, name):
    assert read(name) == split_lines((FOLDER / name).with_suffix(".txt").read_bytes())


def test_deflate(read):
    assert read("lt100.txt.deflate") == split_lines(zlib.decompress((FOLDER / "lt100.txt.deflate").read_bytes()))


def test_the_old_rcfile_header(read):
    assert read("smbbucket_1.rc") == [[str(key), f"val_{key}"] for key in (1, 3, 4, 5, 10)]


def test_an_old_parquet_map_and_list(read):
    primitives = ["true", "10", "100", "1000", "10000", "4.0", "20.0", "hello"]
    assert read("alltypesparquet") == [[*primitives, '{"k1":"v1"}', "[100,200]", '{"c1":10,"c2":"foo"}']]


def test_impalas_timestamp_is_not_shifted(read):
    times = pyarrow.parquet.read_table(FOLDER / "parquet_external_time.parq")["t"]
    assert read("parquet_external_time.parq") == [times.cast(pa.string()).to_pylist()]


def test_escaped_delimiters(read):
    lines = (FOLDER / "data_with_escape.txt").read_text().splitlines()
    fields = [line.replace("\\|", "\0").split("|") for line in lines]
    assert read("data_with_escape.txt") == [[field.replace("\0", "|") for field in row] for row in fields]


def test_escaped_line_ends(read):
    text = (FOLDER / "escape_crlf.txt").read_text().replace("\\n", "\n").replace("\\r", "\r")
    assert read("escape_crlf.txt") == [line.split("|") for line in text.removesuffix("\n").split("\n")]


def test_nested_text(read):
    """As Hive 3.1 prints it."""
    assert read("create_nested_type.txt") == [
        [
            "a0",
            '["b00","b01"]',
            '[{"c001":"C001","c002":"C002"},{"c011":null,"c012":"C012"}]',
            '{"d01":["d011","d012"],"d02":["d021","d022"]}',
        ],
        ["a1", '["b10"]', '[{"c001":"C001","c002":"C002"}]', '{"d01":["d011","d012"],"d02":null}'],
        [
            "a2",
            "[]",
            '[{"c001":null,"c002":"C002"},{"c011":"C011","c012":"C012"}]',
            '{"d01":[null,"d012"],"d02":["d021","d022"]}',
        ],
        ["a3", "NULL", "NULL", "NULL"],
    ]


def test_text_of_24_levels(read):
    def within(depth, text):
        return "[" * depth + text + "]" * depth

    assert read("nested_complex.txt") == [
        ["3", within(23, "0,1,2"), within(21, '{"k1":"v1","k2":"v2"}'), within(22, '{"s":"a","i":10}'), "2"],
        ["2", within(23, "0,3,2"), within(21, '{"k1":"v1","k3":"v3"}'), within(22, '{"s":"b","i":10}'), "2"],
    ]
