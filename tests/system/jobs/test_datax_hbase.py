"""hbase11xreader and hbase11xwriter, beside HBase's Java client."""

import json
import struct

import pytest
from jobs.files import datax, plugin

from testbed.judge import Family

CELLS = {
    "short": ("-2", struct.pack(">h", -2)),
    "int": ("3", struct.pack(">i", 3)),
    "long": ("-4", struct.pack(">q", -4)),
    "float": ("0.1", struct.pack(">f", 0.1)),
    "double": ("2.5", struct.pack(">d", 2.5)),
    "boolean": ("true", b"\xff"),
    "string": ("汉", "汉".encode()),
}
KEY = {"name": "rowkey", "type": "string"}


@pytest.fixture
def reader(hbase_conf):
    return lambda table, column, **keys: plugin(
        "hbase11xreader", **{"hbaseConfig": hbase_conf, "table": table, "mode": "normal", "column": column, **keys}
    )


@pytest.fixture
def writer(hbase_conf):
    """Of a key and then cells, which `cells` gives with their types."""

    def make(table, cells, **keys):
        column = [{"index": n + 1, "name": name, "type": kind} for n, (name, kind) in enumerate(cells.items())]
        keys = {"rowkeyColumn": [{"index": 0, "type": "string"}], "column": column, **keys}
        return plugin("hbase11xwriter", hbaseConfig=json.dumps(hbase_conf), table=table, mode="normal", **keys)

    return make


def test_each_type_both_ways(jobs, space, reader, writer):
    cells = {f"{space.family}:{kind}": kind for kind in CELLS}
    texts = [text for text, _ in CELLS.values()]
    jobs.run(datax(jobs.txt("string " * 8, ",".join(["k", *texts])), writer(space.table, cells)))
    assert {name.decode(): value for _, name, value in space.values()} == {kind: CELLS[kind][1] for kind in CELLS}
    column = [KEY, *({"name": name, "type": kind} for name, kind in cells.items()), {"value": "c", "type": "string"}]
    assert jobs.run(datax(reader(space.table, column))).rows == [["k", *texts, "c"]]


def test_types_that_are_only_read(jobs, space, reader):
    space.put(("k", "d", "29.02.2024"), ("k", "b", b"\0a\xff"), ("k", "e", ""))
    column = [
        {"name": f"{space.family}: d", "type": "date", "format": "dd.MM.yyyy"},
        {"name": f"{space.family}:b", "type": "binarystring"},
        {"name": f"{space.family}:e", "type": "string"},
    ]
    assert jobs.run(datax(reader(space.table, column))).rows == [["2024-02-29 00:00:00", "\\x00a\\xFF", "null"]]


def test_a_key_of_several_parts_and_a_version(jobs, space, writer):
    parts = [{"index": 0, "type": "int"}, {"index": -1, "type": "string", "value": "_"}, {"index": 1, "type": "string"}]
    source = jobs.txt("long string string", "1,a,1970-01-01 00:00:05 250")
    cells = {f"{space.family}:v": "string"}
    jobs.run(datax(source, writer(space.table, cells, rowkeyColumn=parts, versionColumn={"index": 2})))
    jobs.run(datax(source, writer(space.table, cells, versionColumn={"index": -1, "value": 9})))
    assert space.cells() == [(b"\0\0\0\1_a", b"v", b"a", 5250), (b"1", b"v", b"a", 9)]


def test_a_row_of_nulls_is_dirty_unless_they_are_stored(jobs, space, writer):
    source, cells = jobs.txt("string string", "k,null"), {f"{space.family}:v": "string"}
    assert "line 1" in jobs.fails(datax(source, writer(space.table, cells)))
    jobs.run(datax(source, writer(space.table, cells, nullMode="empty", walFlag=True, writeBufferSize=1000)))
    assert space.values() == [(b"k", b"v", b"")]


def test_key_ranges(jobs, space, reader):
    space.put(*((row, "v", "v") for row in (b"a", b"b", b"n", b"\xf0", b"\xf1")))
    column = [{"name": "ROWKEY", "type": "binarystring"}, {"name": f"{space.family}:v", "type": "string"}]

    def keys(**bounds):
        return [row[0] for row in jobs.run(datax(reader(space.table, column, range=bounds))).rows]

    assert keys(startRowkey="", endRowkey="n") == ["a", "b"]
    assert keys(startRowkey="n", endRowkey="\\xF1", isBinaryRowkey=True) == ["n", "\\xF0"]


def test_versions_and_truncation(jobs, judge, table, reader, writer):
    judge.create(table, Family(versions=5), splits=["m"])
    judge.put(table, [("k", "f:a", f"a{n}", n) for n in (1, 2, 3)] + [("k", "f:b", "b", 4), ("k", "f:c", "c", 4)])
    column = [KEY, {"name": "f:a", "type": "string"}, {"name": "f: b", "type": "string"}]
    every = [["k", "f:a", str(n), f"a{n}"] for n in (3, 2, 1)] + [["k", "f:b", "4", "b"]]
    for most, expected in {-1: every, 2: every[:2] + every[3:]}.items():
        assert jobs.run(datax(reader(table, column, mode="multiVersionFixedColumn", maxVersion=most))).rows == expected

    target = writer(table, {"f:n": "int"}, truncate=True)
    jobs.fails(datax(jobs.txt("string string", "new,x"), target))
    assert list(judge.rows(table)) == [b"k"]
    jobs.run(datax(jobs.txt("string string", "new,1"), target))
    assert list(judge.rows(table)) == [b"new"]
    assert len(judge.regions(table)) == 2


def test_each_side_has_its_own_cluster(jobs, space, reader, writer, hbase_conf):
    """The job's settings outrank the run's, and one side's do not reach the other."""
    space.put(("k", "v", "v"))
    source = reader(space.table, [KEY, {"name": f"{space.family}:v", "type": "string"}])
    target = writer(space.table, {f"{space.family}:copy": "string"})
    elsewhere = json.dumps({**hbase_conf, "zookeeper.znode.parent": "/elsewhere"})
    misled = {**target, "parameter": {**target["parameter"], "hbaseConfig": elsewhere}}
    assert "/elsewhere" in jobs.fails(datax(source, misled))
    jobs.run(datax(source, target), "--hiveconf", "hbase.zookeeper.quorum=127.0.0.1:1")
    assert (b"k", b"copy", b"v") in space.values()
