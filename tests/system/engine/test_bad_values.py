"""A bad value is counted in a query, and stops a statement that stores rows."""

import pytest


@pytest.fixture
def source(forager, tmp_path):
    folder = tmp_path / "source"
    folder.mkdir()
    (folder / "rows.csv").write_text("1,10,a\n2,ten,b\n3,30,c\n4,4\\0,d\n")
    forager.run(f"""
        CREATE EXTERNAL TABLE source (id INT, n INT, s STRING)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION '{folder}';
        CREATE TABLE target (id INT, n INT)""")
    return forager


def bad_counts(result):
    return {entry["column"]: entry["count"] for entry in result.report["statements"][-1]["bad_values"]}


def test_a_query_shows_null_and_reports_the_first(source):
    result = source.run("SELECT n FROM source")
    assert result.rows == [["10"], ["NULL"], ["30"], ["NULL"]]
    assert bad_counts(result) == {"n": 2}
    assert "rows.csv, line 2: 'ten'" in result.stderr


@pytest.mark.parametrize(
    ("query", "counts"),
    [
        ("SELECT id FROM source", {}),
        ("SELECT n FROM source WHERE id <> 2", {"n": 1}),
        ("SELECT * FROM (SELECT id, n FROM source) WHERE id IN (1, 3)", {}),
        ("SELECT id FROM source WHERE n > 20", {"n": 2}),
        ("SELECT n FROM source LIMIT 1", {}),
        ("SELECT sum(n) FROM source WHERE s < 'c'", {"n": 1}),
    ],
)
def test_only_wanted_rows_and_the_filters_columns_count(source, query, counts):
    assert bad_counts(source.run(query)) == counts


def test_a_store_fails_and_changes_nothing(source):
    message = source.fails("INSERT INTO target SELECT id, n FROM source")
    assert "rows.csv, line 2, column n: 'ten'" in message
    assert source.rows("SELECT * FROM target") == []


def test_nulls_can_be_stored_and_the_originals_kept(source, tmp_path):
    rejects = tmp_path / "rejects"
    source.run(f"""SET forager.bad.values=null; SET forager.rejects.path={rejects};
        INSERT INTO target SELECT id, n FROM source""")
    assert source.rows("SELECT count(*), count(n) FROM target") == [["4", "2"]]
    kept = source.rows(f"""
        CREATE EXTERNAL TABLE rejects (tab STRING, col STRING, place STRING, problem STRING, found STRING)
        ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' ESCAPED BY '\\\\' LOCATION '{rejects}';
        SELECT tab, col, substr(place, -6), found FROM rejects""")
    assert kept == [["source", "n", "line 2", "ten"], ["source", "n", "line 4", "4\\0"]]


def test_an_implicit_cast_is_checked_and_an_explicit_one_is_not(source):
    assert "rows.csv, line 1, column n: 'a' is not a valid INT" in source.fails(
        "INSERT INTO target SELECT id, s FROM source"
    )
    source.run("INSERT INTO target SELECT id, cast(s AS INT) FROM source")
    assert source.rows("SELECT count(*), count(n) FROM target") == [["4", "0"]]


@pytest.mark.parametrize(
    ("type", "value"),
    [
        ("INT", "2147483648"),
        ("INT", "1.5"),
        ("TINYINT", "'300'"),
        ("FLOAT", "1e300"),
        ("DECIMAL(4,2)", "100"),
        ("VARCHAR(2)", "'abc'"),
        ("BOOLEAN", "'maybe'"),
        ("DATE", "'2023-02-30'"),
        ("DATE", "TIMESTAMP '2023-02-03 04:05:06'"),
        ("ARRAY<INT>", "array('1', 'x')"),
    ],
)
def test_a_conversion_that_loses_something_is_refused(forager, type, value):
    message = forager.fails(f"CREATE TABLE t (c {type}); INSERT INTO t VALUES (NULL), ({value})")
    assert "row 2 of the statement's values, column c" in message


def test_conversions_that_lose_nothing_are_made(forager):
    rows = forager.rows("""
        CREATE TABLE t (i INT, m DECIMAL(4,2), c CHAR(2), s STRING, d DATE, a ARRAY<BIGINT>);
        INSERT INTO t VALUES (2.0, 1.005, 'ab  ', 7, '2020-01-02', array(1)), ('', '3', 1, 'x', NULL, array('2'));
        SELECT * FROM t""")
    assert rows == [["2", "1.01", "ab", "7", "2020-01-02", "[1]"], ["NULL", "3.00", "1 ", "x", "NULL", "[2]"]]
