"""Real Hive writes transactional tables, and is the judge of their rows."""

import time

import pytest

from testbed.transactions import Streaming, abort

FULL = "STORED AS ORC TBLPROPERTIES ('transactional'='true')"
INSERT_ONLY = "TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')"


@pytest.fixture(scope="module")
def streaming(cluster, metastore):
    return Streaming(cluster, metastore)


class Table:
    """`{t}` in a statement stands for it."""

    def __init__(self, hive, forager, hdfs, metastore, name):
        self.hive, self.forager, self.hdfs, self.name = hive, forager, hdfs, name
        self.full_name = f"{hive.database}.{name}"
        self.url = f"{metastore.warehouse}/{hive.database}.db/{name}"
        self.path = self.url.removeprefix(hdfs.url("/").rstrip("/"))

    def sql(self, text):
        return text.replace("{t}", self.full_name)

    def run(self, script):
        self.hive.run(self.sql(script))

    def abort(self, statement):
        before = self.hdfs.files(self.path)
        abort(self.hive, self.sql(statement))
        assert len(self.hdfs.files(self.path)) > len(before)

    def rows(self, query="SELECT * FROM {t}"):
        return sorted(self.forager.rows(self.sql(query)))

    def agree(self, count, query="SELECT * FROM {t}"):
        rows = sorted(self.hive.rows(self.sql(query)))
        assert self.rows(query) == rows
        assert len(rows) == count

    def compact(self, kind, folder):
        """Waits for `folder`, the last that the compaction moves into place."""
        self.run(f"ALTER TABLE {{t}} COMPACT '{kind}'")
        deadline = time.monotonic() + 180
        while not any(
            row[2] == self.name and row[4] == kind.upper() and row[5] in ("ready for cleaning", "succeeded")
            for row in self.hive.rows("SHOW COMPACTIONS")
        ):
            assert time.monotonic() < deadline, "the compaction did not end"
            time.sleep(0.5)
        assert folder in self.hdfs.names(self.path)


@pytest.fixture
def t(acid_hive, forager, cluster, metastore, unique):
    acid_hive.reset()
    return Table(acid_hive, forager.on(cluster).with_env(**metastore.env), cluster.hdfs, metastore, unique("acid"))


def numbers(first, last):
    return f"(SELECT {first} + pos AS n FROM (SELECT posexplode(split(space({last - first}), ' '))) p) numbers"


def test_inserts_updates_deletes_merges_aborts_and_compactions(t):
    t.run(f"""CREATE TABLE {{t}} (n INT, s STRING, m MAP<STRING,ARRAY<INT>>) CLUSTERED BY (n) INTO 2 BUCKETS {FULL};
        INSERT INTO {{t}} SELECT n, concat('row ', n), map('k', array(n, 1)) FROM {numbers(1, 5000)};
        UPDATE {{t}} SET s = NULL WHERE n % 7 = 0;
        DELETE FROM {{t}} WHERE n % 5 = 0""")
    t.agree(4000)
    t.abort("UPDATE {t} SET s = 'aborted' WHERE n < 100")
    t.run(f"""MERGE INTO {{t}} USING (SELECT n AS k FROM {numbers(4991, 5010)}) source ON n = k
        WHEN MATCHED AND k % 2 = 0 THEN DELETE
        WHEN MATCHED THEN UPDATE SET s = 'merged'
        WHEN NOT MATCHED THEN INSERT VALUES (k, 'new', map('k', array(k)));
        DELETE FROM {{t}} WHERE n IN (4991, 5001)""")
    t.agree(4006)
    t.compact("minor", "delete_delta_0000001_0000006")
    t.agree(4006)
    t.compact("major", "base_0000006")
    t.run("DELETE FROM {t} WHERE n BETWEEN 10 AND 19")
    t.agree(3998)
    t.agree(6, "SELECT s, n FROM {t} WHERE n < 21 AND n > 2 AND s IS NOT NULL OR n = 5002")
    assert t.rows("SELECT count(*) FROM {t}") == [["3998"]]


def test_a_converted_table_with_loads_and_overwrites(t, hdfs_dir):
    source = t.hdfs.url(hdfs_dir)
    t.run(f"""CREATE TABLE {{t}} (n INT) STORED AS ORC;
        INSERT INTO {{t}} SELECT n FROM {numbers(1, 10)}""")
    original = t.hdfs.get(f"{t.path}/000000_0")
    for name in ("000000_0_copy_10", "000000_0_copy_2", "000001_0", "HIVE_UNION_SUBDIR_1/000000_0"):
        t.hdfs.put(f"{t.path}/{name}", original)
    for name in "abc":
        t.hdfs.put(f"{hdfs_dir}/{name}", original)
    t.run("INSERT INTO {t} VALUES (11), (12), (13); ALTER TABLE {t} SET TBLPROPERTIES ('transactional'='true')")
    t.agree(53)
    t.run(f"LOAD DATA INPATH '{source}/[ab]' INTO TABLE {{t}}; DELETE FROM {{t}} WHERE n IN (3, 12)")
    t.agree(65)
    t.run(f"LOAD DATA INPATH '{source}/c' OVERWRITE INTO TABLE {{t}}; UPDATE {{t}} SET n = 0 WHERE n > 8")
    t.agree(10)
    t.abort("INSERT OVERWRITE TABLE {t} VALUES (98)")
    t.agree(10)
    t.run("INSERT OVERWRITE TABLE {t} VALUES (99), (100); DELETE FROM {t} WHERE n = 100")
    t.agree(1)


def test_partitions_and_columns_added_later(t):
    t.run(f"""CREATE TABLE {{t}} (n INT, s STRING) PARTITIONED BY (p INT) {FULL};
        INSERT INTO {{t}} PARTITION (p) SELECT n, 'old', n % 3 FROM {numbers(1, 30)};
        ALTER TABLE {{t}} ADD COLUMNS (added DECIMAL(5,2));
        ALTER TABLE {{t}} CHANGE n n BIGINT;
        UPDATE {{t}} SET added = 1.5 WHERE p = 1 AND n < 10;
        DELETE FROM {{t}} WHERE n > 26;
        ALTER TABLE {{t}} ADD PARTITION (p=7)""")
    t.agree(26)
    t.agree(6, "SELECT n, p FROM {t} WHERE p = 1 AND added IS NULL")
    t.run("ALTER TABLE {t} CHANGE s renamed STRING")
    t.agree(26)


@pytest.mark.parametrize("form", ["TEXTFILE", "PARQUET"])
def test_insert_only(t, form):
    t.run(f"CREATE TABLE {{t}} (n INT) STORED AS {form} {INSERT_ONLY}; INSERT INTO {{t}} VALUES (1), (2)")
    t.abort("INSERT INTO {t} VALUES (3)")
    t.run("INSERT INTO {t} VALUES (4)")
    t.agree(3)
    t.run("INSERT OVERWRITE TABLE {t} VALUES (5)")
    t.abort("INSERT OVERWRITE TABLE {t} VALUES (6)")
    t.run("INSERT INTO {t} VALUES (7)")
    t.agree(2)


def test_streaming_with_open_and_aborted_transactions(t, streaming):
    t.run(f"CREATE TABLE {{t}} (n INT) {FULL}")
    streaming.open(t.hive.database, t.name, batch=5)
    try:
        streaming.write(["1", "2"])
        t.agree(2)
        streaming.write(["3"], end="abort")
        streaming.write(["4"])
        streaming.write(["5"], end="")
        # Hive 3.1 itself misses row 4 until the file is closed: it trusts the size that HDFS lists for the side file.
        assert t.rows() == [["1"], ["2"], ["4"]]
        then = streaming.valid_write_ids(t.hive.database, t.name)
    finally:
        streaming.close()
    t.agree(3)
    t.run("DELETE FROM {t} WHERE n = 4")
    t.agree(2)
    assert t.rows(f"""CREATE TEMPORARY EXTERNAL TABLE earlier (n INT) STORED AS ORC LOCATION '{t.url}'
        TBLPROPERTIES ('transactional'='true', 'forager.valid.write.ids'='{then}');
        SELECT * FROM earlier""") == [["1"], ["2"], ["4"]]


def test_the_metastore_says_which_compactions_count(t):
    """Hive 3.1 writes no _v folders, so these are made up. Transaction 1 was committed long ago."""
    t.run(f"CREATE TABLE {{t}} (n INT) {INSERT_ONLY}; INSERT INTO {{t}} VALUES (1)")
    t.hdfs.put(f"{t.path}/base_0000001_v9999999/000000_0", "2\n")
    assert t.rows() == [["1"]]
    t.hdfs.put(f"{t.path}/base_0000001_v0000001/000000_0", "3\n")
    assert t.rows() == [["3"]]


def test_every_change_is_refused_and_changes_nothing(t):
    t.run(f"""CREATE TABLE {{t}} (n INT) PARTITIONED BY (p INT) {FULL}; INSERT INTO {{t}} PARTITION (p=1) VALUES (1);
        CREATE TABLE {{t}}_plain (n INT) PARTITIONED BY (p INT) STORED AS ORC;
        ALTER TABLE {{t}}_plain ADD PARTITION (p=2)""")
    t.hdfs.mkdir(f"{t.path}/p=3")
    (t.forager.folder / "data").write_text("")
    state = "SHOW PARTITIONS {t}; SHOW PARTITIONS {t}_plain; SHOW CREATE TABLE {t}; SHOW CREATE TABLE {t}_plain"
    before = t.hive.run(t.sql(state)), t.hdfs.files(t.path)
    for statement in (
        "INSERT INTO {t} PARTITION (p=1) VALUES (2)",
        "INSERT OVERWRITE TABLE {t} PARTITION (p) VALUES (2, 2)",
        "LOAD DATA LOCAL INPATH 'data' INTO TABLE {t} PARTITION (p=2)",
        "TRUNCATE TABLE {t}",
        "ALTER TABLE {t} ADD PARTITION (p=2)",
        "ALTER TABLE {t} DROP PARTITION (p=1)",
        "ALTER TABLE {t} PARTITION (p=1) RENAME TO PARTITION (p=2)",
        "ALTER TABLE {t} PARTITION (p=1) SET LOCATION '/tmp/elsewhere'",
        "ALTER TABLE {t} EXCHANGE PARTITION (p=2) WITH TABLE {t}_plain",
        "ALTER TABLE {t}_plain EXCHANGE PARTITION (p=1) WITH TABLE {t}",
        "ALTER TABLE {t} RENAME TO {t}_other",
        "ALTER TABLE {t} SET TBLPROPERTIES ('transactional'='false')",
        "ALTER TABLE {t}_plain SET TBLPROPERTIES ('transactional'='true')",
        "MSCK REPAIR TABLE {t}",
        f"CREATE TABLE {{t}}_new (n INT) {FULL}",
    ):
        assert "is transactional (ACID), which forager only reads" in t.forager.fails(t.sql(statement)), statement
    assert (t.hive.run(t.sql(state)), t.hdfs.files(t.path)) == before
    t.agree(1)
