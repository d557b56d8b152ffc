"""Transactional tables in states that real Hive shows only for a moment, in other versions, or at sizes it is slow to
write. PyArrow writes their files. tests/clusters/test_transactional.py has real Hive's."""

import random
import shutil
import struct

import pyarrow as pa
import pytest
from pyarrow import orc

NONE_OPEN = 2**63 - 1
BUCKET = 1 << 29  # bucket 0, statement 0
INSERT, UPDATE, DELETE = range(3)
ROW = pa.struct([("n", pa.int64())])


class Folder:
    """A table's folder. Unless a test says otherwise the table has one column, n."""

    def __init__(self, forager):
        self.forager = forager
        self.path = forager.folder / "t"
        self.path.mkdir()

    def plain(self, name, numbers):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        orc.write_table(pa.table({"n": pa.array(numbers, pa.int64())}), self.path / name)

    def events(self, name, events, *, row=ROW, marked=True, **options):
        """`events` are (operation, write, bucket, row id, writer, row)."""
        path = self.path / (name if "/" in name else f"{name}/bucket_00000")
        path.parent.mkdir(exist_ok=True)
        names = ["operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"]
        types = [pa.int32(), pa.int64(), pa.int32(), pa.int64(), pa.int64(), row]
        columns = [pa.array([event[i] for event in events], kind) for i, kind in enumerate(types)]
        orc.write_table(pa.table(columns, names), path, **options)
        if marked:
            (path.parent / "_orc_acid_version").write_text("2")
        return path

    def inserts(self, name, *writes, **options):
        """Write w inserts the rows 10w and 10w + 1."""
        events = [(INSERT, w, BUCKET, i, w, {"n": 10 * w + i}) for w in writes for i in range(2)]
        return self.events(name, events, **options)

    def deletes(self, name, writer, *numbers):
        self.events(name, [(DELETE, n // 10, BUCKET, n % 10, writer, None) for n in numbers])

    def compacted(self, name, *writes):
        self.inserts(name, *writes)
        (self.path / name / "_metadata_acid").write_text('{"thisFileVersion":"0","dataFormat":"compacted"}')

    def declare(self, ids=f"9:{NONE_OPEN}::", more="", columns="n BIGINT", form="ORC"):
        return f"""CREATE TEMPORARY EXTERNAL TABLE t ({columns}) STORED AS {form} LOCATION '{self.path}'
            TBLPROPERTIES ('transactional'='true', 'forager.valid.write.ids'='db.t:{ids}'{more});"""

    def numbers(self, *arguments, **options):
        return sorted(int(n) for (n,) in self.forager.rows(self.declare(*arguments, **options) + "SELECT n FROM t"))

    def fails(self, *arguments, query="SELECT n FROM t", **options):
        return self.forager.fails(self.declare(*arguments, **options) + query)


@pytest.fixture
def t(forager):
    return Folder(forager)


@pytest.mark.parametrize("merged", [[], ["delta"], ["delete_delta"], ["delta", "delete_delta"]])
def test_every_stage_of_a_minor_compaction_shows_the_same_rows(t, merged):
    t.inserts("delta_0000001_0000001_0000", 1)
    t.deletes("delete_delta_0000002_0000002_0000", 2, 10)
    t.inserts("delta_0000003_0000003_0000", 3)
    if "delta" in merged:
        t.inserts("delta_0000001_0000003", 1, 3)
    if "delete_delta" in merged:
        t.deletes("delete_delta_0000001_0000003", 2, 10)
    assert t.numbers() == [11, 30, 31]
    assert t.numbers(f"1:{NONE_OPEN}::") == [10, 11]
    assert t.numbers("3:2:2:") == [10, 11, 30, 31]
    assert t.numbers(f"3:{NONE_OPEN}::1") == [30, 31]


def test_a_compactions_folders_count_once_its_transaction_is_committed(t):
    t.inserts("delta_0000001_0000001_0000", 1)
    t.inserts("delta_0000002_0000002_0000", 2)
    t.inserts("delta_0000001_0000002_v0000020", 1)  # a compaction that has not got far
    t.inserts("delta_0000001_0000002_v0000021", 1, 2)
    t.inserts("delta_0000001_0000002_v0000022", 1, 2)
    t.inserts("base_0000002_v0000030", 2)
    for transactions in ("19:20::", "30:20:20,21,22,30:", "29:30::20", "30:30:30:20,22"):
        assert t.numbers(more=f", 'forager.valid.txns'='{transactions}'") == [10, 11, 20, 21]
    assert t.numbers(more=", 'forager.valid.txns'='30:31::20'") == [20, 21]
    assert "base_0000002_v0000030 counts only if transaction 30 was committed" in t.fails()


def test_an_overwrite_counts_when_committed_and_a_compacted_base_when_all_is_settled(t):
    t.plain("000000_0", [1])
    t.inserts("delta_0000001_0000001_0000", 1)
    t.inserts("base_0000002", 2)
    assert t.numbers("2:1:1:") == [20, 21]
    assert t.numbers("2:2:2:") == t.numbers(f"2:{NONE_OPEN}::2") == t.numbers(f"1:{NONE_OPEN}::") == [1, 10, 11]
    t.compacted("base_0000004", 2, 3)
    assert t.numbers(f"4:{NONE_OPEN}::4") == [20, 21, 30, 31]
    t.inserts("delta_0000003_0000003_0000", 3)
    assert t.numbers("4:3:3:") == [20, 21]
    shutil.rmtree(t.path / "base_0000002")
    for ids in ("4:3:3:", f"3:{NONE_OPEN}::"):
        assert "base_0000004 holds later writes than this statement may see" in t.fails(ids)


def test_the_base_of_a_table_that_was_never_written_replaces_its_originals(t):
    t.plain("000000_0", [1])
    t.events("base_-9223372036854775808", [(INSERT, 0, BUCKET, 0, 0, {"n": 2})])
    t.inserts("delta_0000001_0000001_0000", 1)
    assert t.numbers() == [2, 10, 11]


def test_statements_and_buckets_number_their_rows_apart(t):
    for statement in range(2):
        for bucket in range(2):
            event = (INSERT, 1, BUCKET | bucket << 16 | statement, 0, 1, {"n": 10 * statement + bucket})
            t.events(f"delta_0000001_0000001_000{statement}/bucket_0000{bucket}_0", [event])
    t.plain("delta_0000002_0000002_0003/000001_0", [20, 21])
    t.plain("delta_0000002_0000002_0003/000001_0_copy_1", [22, 23])
    gone = [(1, BUCKET | 1, 0), (2, BUCKET | 1 << 16, 0), (2, BUCKET | 1 << 16 | 3, 2)]
    t.events("delete_delta_0000003_0000003_0000", [(DELETE, *row, 3, None) for row in gone])
    assert t.numbers() == [0, 1, 11, 20, 21, 23]


def test_a_streamed_file_is_read_up_to_its_last_whole_length(t):
    path = t.inserts("delta_0000001_0000005", 1, 2, 3)
    lengths = path.with_name("bucket_00000_flush_length")
    lengths.write_bytes(struct.pack(">qq", 0, path.stat().st_size) + b"\0\0\0")
    path.write_bytes(path.read_bytes() + b"half a stripe")
    assert t.numbers("5:3:3,4,5:1") == [20, 21]
    lengths.write_bytes(struct.pack(">q", 0))
    assert t.numbers("5:3:3,4,5:1") == []
    lengths.write_bytes(struct.pack(">q", 2**40))
    assert str(path) in t.fails("5:3:3,4,5:1")


def test_hive_2s_base_may_bear_the_number_of_an_aborted_write(t):
    t.inserts("base_0000002", 1, marked=False)
    assert t.numbers(f"2:{NONE_OPEN}::2") == [10, 11]


def test_hive_2s_updates_are_refused_and_its_inserts_and_bases_read(t):
    t.events("base_0000002", [(UPDATE, 1, 0, 0, 2, {"n": 1}), (INSERT, 1, 0, 1, 1, {"n": 2})], marked=False)
    t.events("delta_0000003_0000003_0000", [(INSERT, 3, 0, 0, 3, {"n": 3})], marked=False)
    t.events("delete_delta_0000004_0000004_0000", [(DELETE, 1, 0, 1, 4, None)])
    assert t.numbers() == [1, 3]
    t.events("delta_0000005_0000005_0000", [(UPDATE, 3, 0, 0, 5, {"n": 5})], marked=False)
    assert "layout of Hive 1 and 2" in t.fails(query="SELECT n FROM t WHERE n = 1 LIMIT 1")


@pytest.mark.parametrize("memory", ["16MB", "1"])
def test_many_deletes_with_filters_splits_and_nested_values(t, memory):
    chance = random.Random(1)
    row = pa.struct([("n", pa.int64()), ("s", pa.string()), ("l", pa.list_(pa.struct([("x", pa.int32())])))])
    size, writes = 40_000, (1, 2, 3)

    def values(n):
        return {"n": n, "s": None if n % 3 == 0 else f"a longer string {n}", "l": [{"x": n}] * (n % 3) or None}

    def shown(n):
        items = ",".join([f'{{"x":{n}}}'] * (n % 3))
        return [str(n), values(n)["s"] or "NULL", f"[{items}]" if items else "NULL", "NULL"]

    events = [(INSERT, w, BUCKET, i, w, values(w * size + i)) for w in writes for i in range(size)]
    t.events("delta_0000001_0000003", events, row=row, stripe_size=200_000, row_index_stride=1000)
    everything = range(size, 4 * size)
    gone = {4: chance.sample(everything, 30_000), 5: range(45_000, 55_000), 6: chance.sample(everything, 500)}
    gone[7] = range(60_000, 61_000)
    for writer, numbers in gone.items():
        deletes = [(DELETE, n // size, BUCKET, n % size, writer, None) for n in sorted(numbers)]
        t.events(f"delete_delta_000000{writer}_000000{writer}_0000", deletes)
    live = sorted(set(everything) - set(range(2 * size, 3 * size)) - {*gone[4], *gone[5], *gone[6]})

    start = t.declare("7:7:7:2", columns="n BIGINT, s STRING, l ARRAY<STRUCT<x:INT>>, added INT")
    start += f"SET forager.split.size=300000; SET forager.deletes.memory={memory};"
    assert t.forager.rows(start + "SELECT * FROM t") == [shown(n) for n in live]
    assert t.forager.rows(start + "SELECT count(*) FROM t") == [[str(len(live))]]
    wanted = [shown(n) for n in live if 54_500 <= n < 61_500 or n > 158_000]
    assert t.forager.rows(start + "SELECT * FROM t WHERE n >= 54500 AND n < 61500 OR n > 158000") == wanted


def test_a_bad_value_counts_only_in_a_live_row(t):
    numbers = [1, 300, 2, 400]
    t.events("delta_0000001_0000001_0000", [(INSERT, 1, BUCKET, i, 1, {"n": n}) for i, n in enumerate(numbers)])
    t.deletes("delete_delta_0000002_0000002_0000", 2, 10, 11)
    result = t.forager.run(t.declare(columns="n TINYINT") + "SELECT * FROM t")
    assert result.rows == [["2"], ["NULL"]]
    assert "'400'" in result.stderr
    assert "row 4" in result.stderr
    assert "'300'" not in result.stderr


def test_a_file_that_the_cleaner_removes_is_an_error(t):
    events = [(INSERT, 1, BUCKET, i, 1, {"n": i}) for i in range(500_000)]
    t.events("delta_0000001_0000001_0000", events)
    t.inserts("delta_0000002_0000002_0000", 2)
    with t.forager.start("SET forager.read.threads=1;" + t.declare() + "SELECT * FROM t") as run:
        run.stdout.read(1)  # It now waits for its output to be taken.
        shutil.rmtree(t.path / "delta_0000002_0000002_0000")
        _, errors = run.communicate()
    assert run.returncode == 1
    assert b"delta_0000002_0000002_0000/bucket_00000 was removed while it was being read" in errors


def test_insert_only_tables_take_any_format_and_leave_out_stray_files(t):
    for name in ("delta_0000001_0000001_0000/a", "delta_0000002_0000002_0000/HIVE_UNION_SUBDIR_1/b", "c"):
        (t.path / name).parent.mkdir(parents=True, exist_ok=True)
        (t.path / name).write_text(f"{len(name)}\n")
    start = t.declare(more=", 'transactional_properties'='insert_only'", form="TEXTFILE")
    result = t.forager.run(start + "SELECT * FROM t")
    assert result.rows == [["28"], ["48"]]
    assert "t/c belongs to no write" in result.stderr
    assert t.forager.rows(start + "SET hive.mm.allow.originals=true; SELECT count(*) FROM t") == [["3"]]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("delta_1/000000_0", "delta_1 is not named as Hive names"),
        ("delta_0000003_0000002/000000_0", "is not named as Hive names"),
        ("base_99999999999999999999/000000_0", "is not named as Hive names"),
        ("delta_0000003_0000004/000000_0", "is no file that Hive writes"),
        ("delta_0000003_0000003/bucket_00000", "layout of Hive 1 and 2"),
        ("part-0.orc", "the ids of its rows"),
    ],
)
def test_strange_files_are_refused(t, name, message):
    t.deletes("delete_delta_0000001_0000001_0000", 1, 0)
    t.plain(name, [5])
    assert message in t.fails()


@pytest.mark.parametrize("ids", ["", "x:1::", "5", "5:1:a:", "5:1:1,,2:", "5:1:::"])
def test_a_malformed_list_of_write_ids_is_refused(t, ids):
    assert "its form is db.table:highWatermark:minOpen" in t.fails(ids)


def test_nothing_is_guessed_without_the_write_ids(t):
    t.inserts("delta_0000001_0000001_0000", 1)
    create = f"CREATE EXTERNAL TABLE t (n BIGINT) STORED AS ORC LOCATION '{t.path}'"
    assert "which of its writes were committed" in t.forager.fails(create + " TBLPROPERTIES ('TRANSACTIONAL'='TRUE')")
    assert "belongs to a transactional (ACID) table" in t.forager.fails(create + "; SELECT count(*) FROM t")
    assert "belongs to a transactional (ACID) table" in t.forager.fails("INSERT INTO t VALUES (1)")
    assert "must be STORED AS ORC" in t.fails(form="TEXTFILE")
