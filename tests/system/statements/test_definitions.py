"""Views, macros and ALTER: what lasts between runs, and what is refused."""

import pytest

SETUP = """
    CREATE TABLE t (a INT, b STRING) PARTITIONED BY (p INT); INSERT INTO t PARTITION (p=1) VALUES (1, 'x');
    CREATE TABLE o (a INT, b INT) CLUSTERED BY (a) INTO 2 BUCKETS STORED AS ORC;
    CREATE VIEW v AS SELECT a FROM t; CREATE VIEW w AS SELECT * FROM v"""


@pytest.fixture(scope="module")
def defined(module_forager):
    module_forager.run(SETUP)
    return module_forager


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("DROP TABLE v", "v is a view; use DROP VIEW"),
        ("DROP VIEW t", "t is a table; use DROP TABLE"),
        ("ALTER TABLE v RENAME TO x", "v is a view; use ALTER VIEW"),
        ("ALTER VIEW t RENAME TO x", "t is a table; use ALTER TABLE"),
        ("ALTER VIEW none AS SELECT 1", "there is no table none"),
        ("TRUNCATE TABLE v", "TRUNCATE needs a table of files, and v is a view"),
        ("LOAD DATA LOCAL INPATH 'x' INTO TABLE v", "v is a view"),
        ("ALTER TABLE v ADD PARTITION (p=1)", "v is not partitioned"),
        ("CREATE TABLE v (a INT)", "the view v exists already"),
        ("CREATE VIEW v AS SELECT 1", "say CREATE OR REPLACE VIEW"),
        ("CREATE OR REPLACE VIEW t AS SELECT 1", "t is a table, which no view can replace"),
        ("CREATE OR REPLACE VIEW v AS SELECT * FROM w", "the view v would read itself"),
        ("CREATE VIEW x (a, b) AS SELECT 1", "lists 2 columns, but its query gives 1"),
        ("CREATE VIEW x (a, a) AS SELECT 1, 2", "two columns called a"),
        ("CREATE VIEW x AS SELECT a, a FROM t", "two columns called a"),
        ("CREATE TEMPORARY TABLE m (a INT); CREATE VIEW x AS SELECT * FROM m", "cannot read the temporary table m"),
        ("CREATE TEMPORARY MACRO upper(x STRING) upper(x)", "a macro calls the function upper"),
        ("ALTER TABLE t RENAME TO v", "the view v exists already"),
        ("ALTER TABLE t RENAME TO none.t", "there is no database none"),
        ("ALTER TABLE t CHANGE a p INT", "two columns called p"),
        ("ALTER TABLE t CHANGE a a INT AFTER bb", "no column bb"),
        ("ALTER TABLE o CHANGE b b INT FIRST", "cannot be reordered, since it is STORED AS ORC"),
        ("ALTER TABLE o REPLACE COLUMNS (b INT)", "no column a to be CLUSTERED"),
        ("ALTER TABLE t UNSET TBLPROPERTIES ('k')", "has no property 'k'"),
        ("ALTER TABLE t PARTITION (p=2) SET FILEFORMAT ORC", "no partition with these values"),
        ("ALTER TABLE t PARTITION (p) SET LOCATION '/x'", "p needs a value"),
        ("ALTER TABLE t PARTITION (p=1) RENAME TO PARTITION (p=01)", "has the partition p=1 already"),
        ("ALTER TABLE t PARTITION (p=1) ADD COLUMNS (c INT)", "a partition has the columns of its table"),
        ("ALTER TABLE o EXCHANGE PARTITION (p=1) WITH TABLE t", "need the same columns"),
        ("DESCRIBE t bb", "t has no column bb"),
        ("SHOW FUNCTIONS '('", "("),
    ],
)
def test_refusals(defined, statement, message):
    assert message in defined.fails(statement)
    assert defined.rows("SHOW TABLES; SELECT * FROM w") == [["o"], ["t"], ["v"], ["w"], ["1"]]


def test_a_view_keeps_its_database_and_goes_with_its_own(forager):
    forager.run(
        f"{SETUP}; CREATE DATABASE d; CREATE VIEW d.u (n COMMENT 'c') AS SELECT a + ${{x}} FROM t", "--hivevar", "x=5"
    )
    shown = forager.run("SHOW CREATE TABLE d.u").stdout.decode()
    assert shown == "CREATE VIEW `d.u` (`n` COMMENT 'c') AS SELECT a + 5 FROM t\n"
    script = f"DROP VIEW d.u; {shown}; CREATE VIEW IF NOT EXISTS d.u AS SELECT 0; USE d; SELECT n FROM u"
    assert forager.rows(script) == [["6"]]
    assert forager.rows("DROP DATABASE d CASCADE; DROP TABLE o; SELECT b FROM t; SHOW VIEWS") == [["x"], ["v"], ["w"]]


def test_the_external_property_keeps_the_data(forager):
    forager.run("CREATE TABLE t (a INT) TBLPROPERTIES ('EXTERNAL'='TRUE'); INSERT INTO t VALUES (1); DROP TABLE t")
    assert len(list((forager.warehouse / "t").iterdir())) == 1


def test_passwords_are_masked(forager):
    forager.run("""CREATE EXTERNAL TABLE m (a INT) STORED BY 'com.mongodb.hadoop.hive.MongoStorageHandler'
        WITH SERDEPROPERTIES ('mongo.auth.uri'='mongodb://u:s3cret@db.invalid/admin')
        TBLPROPERTIES ('mongo.uri'='mongodb://u:s3cret@db.invalid/d.c', 'my.password'='s3cret')""")
    for show in ("SHOW CREATE TABLE m", "SHOW TBLPROPERTIES m", "DESCRIBE FORMATTED m", "DESCRIBE EXTENDED m"):
        shown = forager.run(show).stdout
        assert b"u:******@db.invalid/d.c" in shown
        assert b"s3cret" not in shown


def test_statements_that_change_no_row(forager):
    rows = forager.rows(f"""{SETUP}; ALTER TABLE t PARTITION (p=1) CONCATENATE; ALTER TABLE t SET OWNER USER ann;
        ALTER TABLE t ADD CONSTRAINT k PRIMARY KEY (a) DISABLE NOVALIDATE; ALTER TABLE t DROP CONSTRAINT k;
        ALTER TABLE t PARTITION (p=1) UPDATE STATISTICS SET ('numRows'='9'); RELOAD FUNCTION;
        DROP FUNCTION IF EXISTS d.f; ALTER TABLE t PARTITION (p) CHANGE a a INT; SELECT * FROM t""")
    assert rows == [["1", "x", "1"]]
    assert forager.rows("EXPLAIN VECTORIZATION ONLY DETAIL SELECT 1") == forager.rows("EXPLAIN SELECT 1")


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("SELECT uper('a')", "line 2, column 8: forager has no function uper; did you mean upper?"),
        ("SELECT get_splits('a', 1)", "get_splits is a function of Hive's that forager lacks"),
        ("CREATE TEMPORARY MACRO twice(x INT) x * 2; SELECT twise(1)", "did you mean twice?"),
        ("SELECT m(1); CREATE TEMPORARY MACRO m(x INT) x", "no function m"),
        ("CREATE TEMPORARY MACRO m(x INT) x; DROP TEMPORARY MACRO m; SELECT m(1)", "no function m"),
        ("CREATE VIEW v AS SELECT nothing(1)", "no function nothing"),
        ("SELECT reflect('java.lang.Math', 'max', a, 2) FROM first", "java.lang.Math.max"),
        ("CREATE FUNCTION d.f AS 'com.acme.F' USING JAR 'f.jar'", "the function f, of the class 'com.acme.F'"),
        ("CREATE TABLE x (a INT) STORED BY 'com.acme.H'", "the storage handler com.acme.H"),
        ("CREATE TABLE x ROW FORMAT SERDE 'com.acme.S' AS SELECT 1", "the SerDe com.acme.S"),
        ("CREATE TABLE x (a INT) STORED AS INPUTFORMAT 'com.acme.I' OUTPUTFORMAT 'O'", "the input format com.acme.I"),
        ("ALTER TABLE first SET SERDE 'com.acme.S'", "the SerDe com.acme.S"),
        ("INSERT OVERWRITE DIRECTORY 'out' ROW FORMAT SERDE 'com.acme.S' SELECT 1", "the SerDe com.acme.S"),
        ("CREATE TABLE x (a INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')", "x is transactional"),
        ("ALTER TABLE first SET TBLPROPERTIES ('transactional'='true')", "first is transactional"),
    ],
)
def test_refused_before_the_first_write(forager, statement, message):
    assert message in forager.fails(f"CREATE TABLE first (a INT);\n{statement}")
    assert not forager.warehouse.exists()
