"""The same statements through forager and through Hive: the same cells, and the same rows from either's cells."""

from dataclasses import dataclass, field

import pytest
from hbase.tables import attach

NUMBERS = "b BOOLEAN, t TINYINT, s SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, x STRING, y BINARY"
NUMBER_LINES = [
    "1;true;-128;-32768;-2147483648;-9223372036854775808;-1.5;-2.5E-300;héllo 世界;AAH/",
    "-2;false;127;32767;2147483647;9223372036854775807;3.4028235E38;2.687465320571E8;;aGk=",
    "30;\\N;0;\\N;0;\\N;NaN;Infinity;a,b|c;\\N",
]


@dataclass(frozen=True)
class Case:
    """`lines` hold the rows, with ; between fields, then , and = and ! for the levels below. @ is a family."""

    columns: str
    mapping: str
    lines: list[str]
    properties: dict = field(default_factory=dict)
    queries: tuple[str, ...] = ()  # Besides SELECT *.


def cells_for(columns, storage=""):
    return ",".join(f"@:{column.split()[0]}{storage}" for column in columns.split(", "))


OTHERS = "n DECIMAL(12,3), w DECIMAL(38,10), v VARCHAR(5), c CHAR(5), d DATE, t TIMESTAMP"
NESTED = "a ARRAY<INT>, m MAP<STRING,DOUBLE>, s STRUCT<p:STRING,q:ARRAY<DATE>>"
CASES = {
    "strings": Case(
        f"k INT, {NUMBERS}",
        f":key,{cells_for(NUMBERS)}",
        NUMBER_LINES,
        queries=("SELECT k, i FROM {} WHERE k = 30", "SELECT x FROM {} WHERE x LIKE 'h%'"),
    ),
    "binary": Case(
        f"k INT, {NUMBERS}",
        f":key#b,{cells_for(NUMBERS, '#binary')}",
        NUMBER_LINES,
        queries=("SELECT * FROM {} WHERE k >= 1 AND k < 31", "SELECT * FROM {} WHERE k = -2"),
    ),
    "binary by default": Case(
        "k BIGINT, i INT, j INT, l INT",
        ":key,@:i#-,@:j#s,@:l",
        ["5;1;2;3"],
        {"hbase__table__default__storage__type": "binary"},
    ),
    "decimals and times": Case(
        f"k STRING, {OTHERS}",
        f" {cells_for(OTHERS).replace(',', ' , ')} ,,",
        [
            "a;-1.5;1234567890123456789012345678.0123456789;abcde;ab;2024-02-29;2024-02-29 12:34:56.123456789",
            "b;0;-0.0000000001;é;é;9999-12-31;1969-12-31 23:59:59",
        ],
        queries=("SELECT n FROM {} WHERE k > 'a'",),
    ),
    "nested cells": Case(
        f"k STRING, {NESTED}",
        f":key,{cells_for(NESTED)}",
        ["a;1,2,3;x=1.5,y=2.0;p,2020-01-01=2020-01-02", "b;;;q,", "c;7;\\N;\\N"],
    ),
    "struct key": Case(
        "v STRING, k STRUCT<a:STRING,b:INT>",
        "@:v,:key",
        ["one;x,1", "two;x,2", "three;xy,1"],
        {"row_format": "ROW FORMAT DELIMITED COLLECTION ITEMS TERMINATED BY '~'"},
        ("SELECT v FROM {} WHERE k.a = 'x'",),
    ),
    "escapes": Case(
        "k STRING, v STRING, a ARRAY<STRING>",
        ":key,@:v,@:a",
        ["a|b;x|y^z;p|q,r"],
        {
            "row_format": "ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '^'"
            " COLLECTION ITEMS TERMINATED BY '|'"
        },
    ),
    "family map": Case("k STRING, m MAP<STRING,STRING>", ":key,@:", ["a;z=1,b=2,empty=", "b;x=y"]),
    "binary family map": Case("k STRING, m MAP<INT,DOUBLE>", ":key,@:#b:b", ["a;1=1.5,-1=2.5,256=0.0"]),
    "family of arrays": Case("k STRING, m MAP<SMALLINT,ARRAY<INT>>", ":key,@:#b:s", ["a;1=1\x042,2=3"]),
    "prefixes": Case(
        "k STRING, p MAP<STRING,INT>, q MAP<STRING,INT>, r INT",
        ":key,@:p_.*,@:q.*#s:b,@:r",
        ["a;p_1=1,p_2=2;q=3;4", "b;;q1=5;\\N"],
        queries=("SELECT k, p['p_2'], size(q) FROM {}",),
    ),
    "literal star": Case(
        "k STRING, v INT", ":key,@:v.*", ["a;1"], {"hbase__columns__mapping__regex__matching": "false"}
    ),
    "timestamps": Case("k STRING, ts BIGINT, v INT", ":key,:timestamp,@:v", ["a;1000;1", "b;1709210096789;2"]),
    "timestamps as times": Case(
        "k STRING, v INT, ts TIMESTAMP", ":key,@:v,:timestamp", ["a;1;2024-02-29 01:02:03.004"]
    ),
}
WRITERS = ("hive", "puts", "bulk")


@pytest.fixture(scope="module")
def written(module_forager, cluster, hive, judge, unique):
    """Each case, written by each writer into its own family. Gives the names of the tables, and the families' cells."""
    sql, hbase_table = module_forager.on(cluster), unique("differential")
    stem = {name: unique("case") for name in CASES}
    family = {(name, writer): f"{writer}{number}" for number, name in enumerate(CASES) for writer in WRITERS}
    judge.create(hbase_table, *family.values())
    definitions = ""
    for name, case in CASES.items():
        (folder := sql.folder / stem[name]).mkdir()
        (folder / "rows").write_text("".join(f"{line}\n" for line in case.lines))
        definitions += f"""
            CREATE EXTERNAL TABLE {stem[name]} ({case.columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\073'
            COLLECTION ITEMS TERMINATED BY ',' MAP KEYS TERMINATED BY '=' LOCATION 'file://{folder}';"""
        for writer in WRITERS:
            mapping = case.mapping.replace("@", family[name, writer])
            definitions += attach(f"{stem[name]}_{writer}", hbase_table, case.columns, mapping, **case.properties)

    def inserts(writer, hint=""):
        return "".join(f"INSERT INTO {each}_{writer} SELECT {hint} * FROM {each};" for each in stem.values())

    hive.run("SET hive.vectorized.execution.enabled=false;" + definitions + inserts("hive"))  # It garbles nested text.
    sql.run(definitions + inserts("puts") + inserts("bulk", "/*+USE_BULKLOAD*/"))
    cells = {name: [] for name in family.values()}
    for cell in judge.scan(hbase_table):
        name, qualifier = cell.column.split(b":", 1)
        cells[name.decode()].append((cell.row, qualifier, cell.value))
    return sql, stem, {key: cells[name] for key, name in family.items()}


@pytest.mark.parametrize("name", CASES)
def test_both_write_the_same_cells(written, name):
    _, _, cells = written
    assert cells[name, "hive"]
    assert cells[name, "puts"] == cells[name, "hive"]
    assert cells[name, "bulk"] == cells[name, "hive"]


@pytest.mark.parametrize("name", CASES)
def test_each_reads_what_the_other_wrote(written, hive, name):
    sql, stem, _ = written
    script = ";".join(["SELECT * FROM {}", *CASES[name].queries])
    ours = sql.run(script.replace("{}", f"{stem[name]}_hive")).stdout
    assert ours
    assert ours.decode(errors="replace").encode() == hive.run(script.replace("{}", f"{stem[name]}_puts"))


def test_a_hidden_prefix_reads_alike(sql, hive, space, table):
    space.put(("a", "tag_x", "1"), ("a", "other", "2"), ("b", "other", "3"))
    script = space.attach(
        "k STRING, m MAP<STRING,INT>", ":key,@:tag_.*", table, hbase__columns__mapping__prefix__hide="true"
    )
    script += f"SELECT * FROM {table}"
    assert sql.rows(script) == hive.rows(script) == [["a", '{"x":1}'], ["b", "{}"]]


def test_a_binary_decimal_of_hives_is_read_though_hive_cannot(sql, hive, space, table):
    definition = space.attach("k STRING, n DECIMAL(10,2)", ":key,@:n#b", table)
    hive.run(definition + f"INSERT INTO {table} VALUES ('a', -123.45), ('b', 0), ('c', 100)")
    assert sql.rows(definition + f"SELECT n FROM {table}") == [["-123.45"], ["0.00"], ["100.00"]]


def test_rows_that_hive_loses_are_found(sql, hive, space, unique):
    space.put((b"\xff\xff\xff\xff", "a", "1"), (b"\0\0\0\x01", "b", "2"), ("007", "c", "3"))
    binary, text = unique(), unique()
    definitions = space.attach("k INT, a INT, b INT", ":key#b,@:a,@:b", binary) + space.attach(
        "k INT, c INT", "@:c", text
    )
    hive.run(definitions)
    sql.run(definitions)
    for query, rows in {
        f"SELECT k, a, b FROM {binary} WHERE k >= -1 AND k < 1": [["-1", "1", "NULL"]],
        f"SELECT k, a FROM {binary} WHERE a IS NULL": [["1", "NULL"]],
        f"SELECT c FROM {text} WHERE k = 7": [["3"]],
    }.items():
        assert sql.rows(query) == rows
        assert hive.rows(query) == []
