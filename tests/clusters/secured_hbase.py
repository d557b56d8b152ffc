"""What the tests of a secured HBase share."""

from hbase.tables import create, text_table

ROWS = 2000


def check_every_operation(runner, cluster, table, settings="", staging="/hbase/staging"):
    """DDL, puts, a bulk load and scans, with requests and replies of megabytes. HBase's own client reads the result."""
    keys = [f"{number:04}" for number in range(ROWS)]
    rows = runner.rows(f"""{settings}
        {text_table(f"{table}_keys", runner.folder, "k STRING", keys)}
        {create(table, "k STRING, put STRING, loaded STRING", hbase__table__splitkey="1000")}
        INSERT INTO {table} SELECT k, repeat(k, 400), NULL FROM {table}_keys;
        INSERT INTO {table} SELECT /*+USE_BULKLOAD*/ k, NULL, repeat(k, 300) FROM {table}_keys;
        SELECT * FROM {table}""")
    assert rows == [[key, key * 400, key * 300] for key in keys]
    some = [key.encode() for key in keys[::111]]
    assert cluster.judge.get(table, some) == {key: {b"f:put": key * 400, b"f:loaded": key * 300} for key in some}
    assert [name for name in cluster.hdfs.names(staging) if table in name] == []
    runner.run(f"{settings} DROP TABLE {table}")
    assert not cluster.judge.exists(table)
