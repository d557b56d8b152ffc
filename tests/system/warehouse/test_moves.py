"""Renaming tables and partitions, which moves their folders."""

import sqlite3
from contextlib import closing

import pytest

TABLE = "CREATE TABLE t (v INT) PARTITIONED BY (p INT, q INT); INSERT INTO t PARTITION (p=1, q=1) VALUES (1);"


def test_a_managed_folder_moves_and_frees_its_name(place):
    place.put("far/rows", "2\n")
    place.run(f"""{TABLE} ALTER TABLE t ADD PARTITION (p=2, q=2) LOCATION '{place.path("far")}';
        CREATE DATABASE d; ALTER TABLE t RENAME TO d.u; CREATE TABLE t (v INT)""")
    assert place.lines("SELECT * FROM d.u; SELECT * FROM t") == ["1 1 1", "2 2 2"]
    assert place.names("w/d.db/u") == ["p=1"]
    assert place.names("w/t") == []


@pytest.mark.parametrize(
    "definition", ["EXTERNAL TABLE t (v INT)", "TABLE t (v INT) LOCATION '{}'", "TEMPORARY TABLE t (v INT)"]
)
def test_other_folders_stay(local, definition):
    script = f"CREATE {definition.format(local.path('own'))}; INSERT INTO t VALUES (1); ALTER TABLE t RENAME TO u"
    assert local.rows(f"{script}; SELECT * FROM u; SHOW TABLES") == [["1"], ["u"]]
    assert not local.exists("w/u")


def test_an_hbase_table_keeps_its_rows(forager, cluster, table):
    script = f"""CREATE TABLE {table} (k STRING, v INT) STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler';
        INSERT INTO {table} VALUES ('a', 1); ALTER TABLE {table} RENAME TO u; SELECT * FROM u; DROP TABLE u"""
    assert forager.on(cluster).rows(script) == [["a", "1"]]


def test_partitions_move(place):
    place.run(f"{TABLE} ALTER TABLE t PARTITION (p=1, q=1) RENAME TO PARTITION (p=2, q=3)")
    assert place.names("w/t") == ["p=2"]
    place.run("CREATE TABLE u LIKE t; ALTER TABLE u EXCHANGE PARTITION (p=2) WITH TABLE t; DROP TABLE t")
    assert place.lines("SELECT * FROM u") == ["1 2 3"]
    assert place.names("w/u/p=2") == ["q=3"]


def test_set_location_moves_nothing(place):
    place.put("far/rows", "2\n")
    place.run(f"""{TABLE} ALTER TABLE t PARTITION (p=1, q=1) SET LOCATION '{place.path("far")}';
        ALTER TABLE t SET LOCATION '{place.path("new")}'; INSERT INTO t PARTITION (p=3, q=3) VALUES (3)""")
    assert place.lines("SELECT * FROM t") == ["2 1 1", "3 3 3"]
    assert len(place.files("w/t")) == len(place.files("new")) == 1


@pytest.mark.parametrize(
    ("obstacle", "message"),
    [
        ("CREATE EXTERNAL TABLE x (v INT) LOCATION '{w}/u'", "the latter exists already"),
        ("CREATE TABLE x (v INT) LOCATION '{w}/t'", "is also the data of table x"),
        ("CREATE TABLE x (v INT) LOCATION '{w}/t/_x'", "holds the data of table x"),
    ],
)
def test_a_move_that_would_harm_is_refused(local, obstacle, message):
    local.run(TABLE + obstacle.format(w=local.path("w")))
    assert message in local.fails("ALTER TABLE t RENAME TO u")
    assert local.lines("SELECT * FROM t") == ["1 1 1"]


def test_no_move_between_file_systems(remote, tmp_path):
    remote.run(f"{TABLE} CREATE DATABASE d LOCATION 'file://{tmp_path}/d'")
    assert "different file systems" in remote.fails("ALTER TABLE t RENAME TO d.t")


def leave_pending(local, *ends):
    """As a run does that is killed after it has written down a move between two (table, values, folder)."""
    fields = [
        field for table, values, folder in ends for field in ("default", table, len(values), *values, f"file:{folder}")
    ]
    record = "".join(f"{len(str(field))}:{field}," for field in fields)
    with closing(sqlite3.connect(local.forager.warehouse / "_catalog.sqlite")) as catalog, catalog:
        catalog.execute("INSERT INTO pending_move VALUES (?)", [record.encode()])


@pytest.mark.parametrize(("folder_moved", "name"), [(False, "t"), (True, "u")])
def test_an_interrupted_rename_goes_by_the_folder(local, folder_moved, name):
    local.run(TABLE)
    leave_pending(local, ("t", [], local.path("w/t")), ("u", [], local.path("w/u")))
    if folder_moved:
        local.path("w/t").rename(local.path("w/u"))
    catalog = (local.forager.warehouse / "_catalog.sqlite").read_bytes()
    assert local.rows("SHOW TABLES", "--dry-run") == [[name]]
    assert (local.forager.warehouse / "_catalog.sqlite").read_bytes() == catalog
    script = "CREATE TABLE IF NOT EXISTS t LIKE u" if folder_moved else "CREATE TABLE u LIKE t"
    assert local.lines(f"{script}; SELECT 't', * FROM t; SELECT 'u', * FROM u") == [f"{name} 1 1 1"]


def test_an_interrupted_move_of_a_partition(local):
    local.run(TABLE)
    old, new = local.path("w/t/p=1/q=1"), local.path("w/t/p=1/q=2")
    leave_pending(local, ("t", [1, 1], old), ("t", [1, 2], new))
    old.rename(new)
    old.mkdir()
    assert "both exist" in local.fails("SELECT * FROM t")
    old.rmdir()
    assert local.lines("SELECT * FROM t") == ["1 1 2"]


def test_runs_that_rename_at_once_lose_nothing(local):
    local.run(";".join(f"CREATE TABLE t{n}_0 AS SELECT {n}" for n in range(3)))
    scripts = [";".join(f"ALTER TABLE t{n}_{i} RENAME TO t{n}_{i + 1}" for i in range(15)) for n in range(3)]
    runs = [local.forager.start(script, *local.options) for script in scripts]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 3
    assert local.lines(";".join(f"SELECT * FROM t{n}_15" for n in range(3))) == ["0", "1", "2"]
