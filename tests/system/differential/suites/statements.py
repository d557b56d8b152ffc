"""Views, macros, ALTER TABLE, and the SHOW statements whose output holds no path or time."""

from differential.suite import Suite, Table, rows

PAIRS = Table("st_pairs", "k INT, s STRING", rows("1|a", "2|汉字", "3|", r"\N|\N"))

_WIDE = r"""CREATE TABLE st_t (z INT COMMENT 'the z',
    a_name_that_is_over_twenty STRUCT<x:INT,y:MAP<STRING,DECIMAL(9,2)>>,
    c VARCHAR(3) COMMENT 'one\ntwo', d STRING COMMENT '汉字') PARTITIONED BY (p STRING COMMENT 'pp', q INT)"""
_PARTS = """CREATE TABLE st_t (k INT, s STRING) PARTITIONED BY (p STRING, q INT);
    INSERT INTO st_t PARTITION (p='a/b', q=1) SELECT * FROM st_pairs"""


def on_table(definition, script):
    return f"{definition}; {script}; DROP TABLE st_t"


def on_view(definition, script):
    return f"CREATE VIEW st_v {definition}; {script}; DROP VIEW st_v"


def with_macro(definition, script):
    return f"CREATE TEMPORARY MACRO st_m{definition}; {script}; DROP TEMPORARY MACRO st_m"


VIEWS = [
    on_view("AS SELECT * FROM st_pairs WHERE k > 1", "SELECT * FROM st_v; DESCRIBE st_v"),
    on_view("(x COMMENT 'cx', y) COMMENT 'c' AS SELECT k + 1, s FROM st_pairs", "SELECT y, x FROM st_v; DESC st_v"),
    on_view("AS SELECT k + 1, NULL AS n, 'it\\'s' -- why\n FROM st_pairs", "DESCRIBE st_v; SELECT * FROM st_v"),
    on_view("AS SELECT 1 AS a", "CREATE OR REPLACE VIEW st_v AS SELECT s FROM st_pairs; SELECT * FROM st_v"),
    on_view("AS SELECT 1 AS a", "ALTER VIEW st_v AS WITH w AS (SELECT 2 AS b) SELECT b FROM w; SELECT b FROM st_v"),
    on_view("AS SELECT 1 AS a", "DROP TABLE IF EXISTS st_v; DROP VIEW IF EXISTS st_pairs; SHOW TABLES 'st_*'"),
    on_view("AS SELECT 1 AS a", "SHOW VIEWS LIKE 'ST_*'; SHOW VIEWS 'x|st_.'; SHOW COLUMNS FROM st_v"),
    on_view("AS SELECT 1 AS a", "ALTER VIEW st_v RENAME TO st_w; SELECT * FROM st_w; ALTER VIEW st_w RENAME TO st_v"),
    on_view("AS SELECT 1 AS a", "ALTER VIEW st_v SET TBLPROPERTIES ('k'='v'); SHOW TBLPROPERTIES st_v('k')"),
    on_view("AS SELECT * FROM st_pairs", "CREATE TABLE st_t LIKE st_v; DESCRIBE st_t; DROP TABLE st_t"),
    on_table(
        "CREATE TABLE st_t (a INT)",
        on_view("AS SELECT * FROM st_t", "ALTER TABLE st_t ADD COLUMNS (b INT); DESCRIBE st_v; SELECT * FROM st_v"),
    ),
]

MACROS = [
    with_macro("(x INT, y STRING) concat(y, x + 1)", "SELECT st_m(k, s) FROM st_pairs"),
    with_macro("() 42", "SELECT st_m(); SHOW FUNCTIONS LIKE 'st_*'; DESCRIBE FUNCTION st_m"),
    with_macro("(x INT) x + 1", "CREATE TEMPORARY MACRO st_m(x INT) st_m(x) * 10; SELECT st_m(k) FROM st_pairs"),
    with_macro(
        "(x INT) x + 1",
        """CREATE TEMPORARY MACRO st_n(x INT) st_m(x) * 2; CREATE TEMPORARY MACRO st_m(x INT) x + 100;
        SELECT st_n(k), st_m(k) FROM st_pairs; DROP TEMPORARY MACRO st_m; SELECT st_n(1); SHOW FUNCTIONS LIKE 'st_*';
        DROP TEMPORARY MACRO st_n""",
    ),
    "DROP TEMPORARY MACRO IF EXISTS st_m; DROP TEMPORARY FUNCTION IF EXISTS st_f; DESCRIBE FUNCTION st_f",
]

SHOWS = [
    *(
        on_table(_WIDE, script)
        for script in [
            "SET hive.cli.print.header=true; DESCRIBE st_t; SHOW COLUMNS IN st_t; SET hive.cli.print.header=false",
            "SET hive.display.partition.cols.separately=false; DESCRIBE st_t",
            "DESCRIBE st_t z; DESCRIBE EXTENDED st_t c; DESCRIBE st_t a_name_that_is_over_twenty",
            "DESCRIBE st_t a_name_that_is_over_twenty.y; SHOW COLUMNS IN st_t LIKE 'A*|.'",
            "ALTER TABLE st_t ADD PARTITION (p='x', q=1); DESCRIBE st_t PARTITION (p='x', q=1)",
            "SHOW TABLES LIKE 'ST_T|none'; SHOW TABLES 'st_.'; SHOW TABLES 'st%'; SHOW TABLES 'st_[t]'; SHOW TABLES ''",
        ]
    ),
    on_table(r"CREATE TABLE st_t (a INT) TBLPROPERTIES ('k'='汉\n2')", "SHOW TBLPROPERTIES st_t('k')"),
    on_table("CREATE TABLE st_t (a INT)", "DESCRIBE FORMATTED st_t a"),
    "SHOW DATABASES LIKE 'defa*'; SHOW SCHEMAS LIKE 'x|DEFAUL.'",
    "SHOW FUNCTIONS LIKE 'upp*|lowe.'; SHOW FUNCTIONS 'l(c|x)ase'; SHOW FUNCTIONS md5",
]

ALTERS = [
    *(
        on_table(_PARTS, script + "; SELECT * FROM st_t; SHOW PARTITIONS st_t; DESCRIBE st_t")
        for script in [
            "ALTER TABLE st_t RENAME TO st_u; ALTER TABLE st_u RENAME TO st_t",
            "ALTER TABLE st_t PARTITION (p='a/b', q=1) RENAME TO PARTITION (q=2, p='x:y')",
            "ALTER TABLE st_t CHANGE k k2 STRING COMMENT 'c' CASCADE; ALTER TABLE st_t CHANGE k2 k3 STRING AFTER s",
            "ALTER TABLE st_t CHANGE k k STRING CASCADE; ALTER TABLE st_t CHANGE COLUMN s s STRING FIRST CASCADE",
            "ALTER TABLE st_t SET FILEFORMAT SEQUENCEFILE; INSERT INTO st_t PARTITION (p='n', q=2) SELECT 9, 'z'",
            "ALTER TABLE st_t PARTITION (p='a/b', q=1) SET SERDEPROPERTIES ('serialization.null.format'='a')",
            "ALTER TABLE st_t SET SERDEPROPERTIES ('field.delim'=','); ALTER TABLE st_t TOUCH PARTITION (p='a/b', q=1)",
            "ALTER TABLE st_t PARTITION COLUMN (q STRING); ALTER TABLE st_t NOT SKEWED",
            """CREATE TABLE st_u LIKE st_t; ALTER TABLE st_u EXCHANGE PARTITION (p='a/b') WITH TABLE st_t;
            SELECT 'u', * FROM st_u; DROP TABLE st_u""",
        ]
    ),
    on_table(
        """CREATE TABLE st_t (a INT NOT NULL DISABLE, b INT UNIQUE DISABLE NOVALIDATE RELY COMMENT 'b',
        CONSTRAINT st_key PRIMARY KEY (a) DISABLE NOVALIDATE)""",
        "INSERT INTO st_t SELECT k, 1 FROM st_pairs; SELECT * FROM st_t; DESCRIBE st_t",
    ),
    on_table(
        "CREATE TABLE st_t (a INT) TBLPROPERTIES ('a'='1', 'b'='2')",
        "ALTER TABLE st_t UNSET TBLPROPERTIES IF EXISTS ('a', 'c'); SHOW TBLPROPERTIES st_t('b')",
    ),
]

SUITE = Suite(scripts=[*VIEWS, *MACROS, *SHOWS, *ALTERS], tables=[PAIRS])
