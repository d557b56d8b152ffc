"""SHOW and DESCRIBE print what Hive prints, line for line, but for times and for Hive's statistics."""

import re

import pytest

STATISTICS = re.compile(r"COLUMN_STATS_ACCURATE|numFiles|numPartitions|numRows|rawDataSize|totalSize")
TIME = re.compile(r"\b1\d{9}\b|\w{3} \w{3} \d\d \d\d:\d\d:\d\d UTC \d{4}")

DEFINITIONS = {
    "plain": "TABLE {name} (a INT) LOCATION '{folder}'",
    "orc": "EXTERNAL TABLE {name} (a DECIMAL(9,2), `select` ARRAY<CHAR(2)>) STORED AS ORC LOCATION '{folder}'",
    "every clause": r"""TABLE {name} (z INT COMMENT 'it\'s', c STRING COMMENT '汉\n字') COMMENT 'all'
        PARTITIONED BY (p STRING COMMENT 'pp', q INT) CLUSTERED BY (z) SORTED BY (z DESC, c) INTO 4 BUCKETS
        ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' ESCAPED BY '\\' NULL DEFINED AS '' STORED AS SEQUENCEFILE
        LOCATION '{folder}' TBLPROPERTIES ('k'='v\n\"x\"\\y\073', 'z'='汉')""",
}
ALTERATIONS = """
    ALTER TABLE {name} CLUSTERED BY (a) SORTED BY (a) INTO 2 BUCKETS;
    ALTER TABLE {name} SET SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe' WITH SERDEPROPERTIES ('x'='y');
    ALTER TABLE {name} SET FILEFORMAT ORC;
    ALTER TABLE {name} SET TBLPROPERTIES ('EXTERNAL'='TRUE', 'comment'='new', 'gone'='1');
    ALTER TABLE {name} UNSET TBLPROPERTIES ('gone'); ALTER TABLE {name} SET LOCATION 'file://{folder}2'"""


def comparable(output):
    return [TIME.sub("TIME", line) for line in output.decode().split("\n") if not STATISTICS.search(line)]


@pytest.fixture
def both(forager, hive, unique, tmp_path):
    """both(script) gives what forager and Hive print for it, in a database of the same name."""
    database = unique("layouts")
    names = {"name": f"{database}.t", "database": database, "folder": tmp_path / "t"}
    create = (
        f"CREATE DATABASE {database} COMMENT 'c' LOCATION 'file://{tmp_path}/db' WITH DBPROPERTIES ('b'='2', 'a'='1')"
    )

    def run(script):
        script = script.format(**names)
        return comparable(forager.run(script).stdout), comparable(hive.run(script))

    run(create)
    yield run
    hive.run(f"DROP DATABASE {database} CASCADE")


@pytest.mark.parametrize("kind", [*DEFINITIONS, "altered"])
def test_a_table(both, kind):
    both("CREATE " + DEFINITIONS.get(kind, f"{DEFINITIONS['plain']}; {ALTERATIONS}"))
    ours, hives = both(
        "DESCRIBE FORMATTED {name}; SHOW CREATE TABLE {name}; SHOW TBLPROPERTIES {name};"
        "SHOW TBLPROPERTIES {name}('none'); SHOW COLUMNS IN t IN {database}"
    )
    assert ours == hives


def test_the_extended_form(both):
    both("CREATE " + DEFINITIONS["orc"])
    ours, hives = (
        [
            re.sub(r"(?<=parameters:){[^}]*}", lambda found: str(sorted(found[0][1:-1].split(", "))), line)
            for line in side
        ]
        for side in both("DESCRIBE EXTENDED {name}")
    )
    assert ours == hives


def test_a_partition(both):
    both("CREATE " + DEFINITIONS["every clause"] + "; ALTER TABLE {name} ADD PARTITION (p='a b', q=1)")
    unkept = ("CreateTime:", "Partition Parameters:", "\ttransient_lastDdlTime")
    ours, hives = (
        [line for line in side if not line.startswith(unkept)]
        for side in both("DESCRIBE FORMATTED {name} PARTITION (p='a b', q=1)")
    )
    assert ours == hives


def test_a_view(both):
    both("CREATE VIEW {name} COMMENT 'c' TBLPROPERTIES ('a'='b') AS SELECT 1 AS x,\n  2 AS y")
    ours, hives = both("DESCRIBE FORMATTED {name}")
    hives[-4:-2] = [line.replace("`x`,", "x,  ").replace("`y`", "y  ") for line in hives[-4:-2]]  # as typed
    assert ours == hives


def test_a_database(both):
    show = "DESCRIBE DATABASE {database}; DESCRIBE DATABASE EXTENDED {database}; SHOW CREATE DATABASE {database};"
    ours, hives = both(
        show + "ALTER DATABASE {database} SET DBPROPERTIES ('a'='3'); ALTER DATABASE {database} SET OWNER ROLE admin;"
        "ALTER DATABASE {database} SET LOCATION 'file://{folder}';" + show
    )
    assert ours == hives


@pytest.mark.parametrize(
    "definition",
    [
        r"""(`end` STRUCT<`from`:INT,b:STRING> COMMENT 'a "b; ${', s STRING) ROW FORMAT DELIMITED
            FIELDS TERMINATED BY '\073' COLLECTION ITEMS TERMINATED BY '\002' ESCAPED BY '\\'""",
        "(`end` STRUCT<`from`:INT,b:STRING>, s STRING) STORED AS RCFILE",
        "(`end` STRUCT<`from`:INT,b:STRING>, s STRING) STORED AS PARQUET",
    ],
)
def test_both_run_what_show_create_table_prints(forager, hive, table, definition):
    forager.run(f"""CREATE EXTERNAL TABLE {table} {definition};
        INSERT INTO {table} SELECT named_struct('from', 1, 'b', 'x;y'), '汉'""")
    shown = forager.run(f"SHOW CREATE TABLE {table}").stdout.decode()
    rows = [['{"from":1,"b":"x;y"}', "汉"]]
    assert forager.rows(f"DROP TABLE {table}; {shown}; SELECT * FROM {table}") == rows
    assert forager.run(f"SHOW CREATE TABLE {table}").stdout.decode() == shown
    assert hive.rows(f"{shown}; SELECT * FROM {table}") == rows
    assert hive.run(f"DESCRIBE {table}; DROP TABLE {table}") == forager.run(f"DESCRIBE {table}").stdout


def test_both_run_the_definition_of_an_hbase_table(forager, cluster, hive, space, table):
    forager = forager.on(cluster)
    forager.run(f"""CREATE EXTERNAL TABLE {table} (k STRING, v INT)
        STORED BY 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
        WITH SERDEPROPERTIES ('hbase.columns.mapping'=':key,{space.family}:v#b')
        TBLPROPERTIES ('hbase.table.name'='{space.table}'); INSERT INTO {table} VALUES ('a', 1)""")
    script = f"{forager.run(f'SHOW CREATE TABLE {table}').stdout.decode()}; SELECT * FROM {table}; DROP TABLE {table}"
    assert forager.rows(f"DROP TABLE {table}; {script}") == hive.rows(script) == [["a", "1"]]
