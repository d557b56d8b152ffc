"""Renaming and dropping, in which both forager and the Metastore could move or delete folders."""

from metastore.users import deny


def test_renaming_moves_just_a_folder_in_the_usual_place(ours, hive, hdfs, hdfs_dir, table):
    ours.run(f"""
        CREATE TABLE {table} (a INT) PARTITIONED BY (p INT); INSERT INTO {table} SELECT 1, 1;
        CREATE TABLE {table}_own (a INT) LOCATION '{hdfs_dir}/own'; INSERT INTO {table}_own VALUES (2);
        ALTER TABLE {table} RENAME TO {table}_a; ALTER TABLE {table}_own RENAME TO {table}_b;
        ALTER TABLE {table}_a PARTITION (p=1) RENAME TO PARTITION (p=2);
        CREATE TABLE {table} LIKE {table}_a""")
    query = f"SELECT * FROM {table}; SELECT * FROM {table}_a; SELECT * FROM {table}_b"
    assert hive.rows(query) == ours.rows(query) == [["1", "2"], ["2"]]
    ours.run(f"ALTER TABLE {table} EXCHANGE PARTITION (p=2) WITH TABLE {table}_a; DROP TABLE {table}_a")
    assert hive.rows(f"SELECT * FROM {table}") == [["1", "2"]]
    assert hdfs.names(hdfs_dir) == ["own"]
    ours.run(f"DROP TABLE {table}_b")
    assert hdfs.names(hdfs_dir) == []


def test_dropping_spares_the_folders_of_others(ours, hive, hdfs, hdfs_dir, table):
    hdfs.put(f"{hdfs_dir}/outer/inner/rows", "1\n")
    hive.run(f"""
        CREATE TABLE {table}_outer (a INT) LOCATION '{hdfs.url(hdfs_dir)}/outer';
        CREATE TABLE {table}_inner (a INT) LOCATION '{hdfs.url(hdfs_dir)}/outer/inner';
        CREATE TABLE {table}_twin (a INT) LOCATION '{hdfs.url(hdfs_dir)}/outer/inner';
        CREATE EXTERNAL TABLE {table}_lent (a INT) LOCATION '{hdfs.url(hdfs_dir)}/outer/inner'""")
    for statement in (f"DROP TABLE {table}_outer", f"INSERT OVERWRITE TABLE {table}_outer VALUES (1)"):
        assert "refusing to delete" in ours.fails(statement)
    assert "is kept" in ours.run(f"DROP TABLE {table}_lent; DROP TABLE {table}_twin").stderr
    assert hive.rows(f"SELECT * FROM {table}_inner") == [["1"]]


def test_a_database_is_no_output_folder(forager, ours, cluster, metastore, hive, table):
    ours.run(f"CREATE TABLE {table} (a INT)")
    elsewhere = forager.on(cluster).with_env(**metastore.env)
    error = elsewhere.fails(f"INSERT OVERWRITE DIRECTORY '{metastore.warehouse}/{hive.database}.db' SELECT 1")
    assert f"is the folder of database {hive.database}" in error


def test_a_refused_drop_deletes_nothing(ours, table, relay):
    ours.run(f"CREATE TABLE {table} (a INT) PARTITIONED BY (p INT); INSERT INTO {table} SELECT 1, 1")
    relay.faults.update(drop_table=deny, drop_partitions_req=deny)
    for statement in (f"DROP TABLE {table}", f"ALTER TABLE {table} DROP PARTITION (p=1)"):
        assert "Permission denied: user=bob; ask for that right" in ours.fails(statement, *relay.option)
    assert ours.rows(f"SELECT * FROM {table}") == [["1", "1"]]
    assert (
        ours.rows(f"ALTER TABLE {table} DROP PARTITION (p=1); MSCK REPAIR TABLE {table}; SELECT * FROM {table}") == []
    )


def test_a_refused_table_leaves_no_rows(ours, hdfs, hdfs_dir, table, relay):
    relay.faults["create_table"] = deny
    ours.fails(f"CREATE TABLE {table} LOCATION '{hdfs_dir}/new' AS SELECT 1 AS a", *relay.option)
    assert hdfs.names(hdfs_dir) == []


def test_overwriting_files_does_not_read_the_catalog(ours, table, relay):
    ours.run(f"CREATE TABLE {table} AS SELECT 1 AS a; INSERT OVERWRITE TABLE {table} VALUES (2)", *relay.option)
    assert not {"get_all_databases", "get_all_tables"} & set(relay.calls)


def test_a_dry_run_only_asks(ours, table, relay):
    ours.run(f"CREATE TABLE {table} (a INT) PARTITIONED BY (p INT); INSERT INTO {table} SELECT 1, 1")
    script = f"""
        INSERT OVERWRITE TABLE {table} PARTITION (p=1) VALUES (2); TRUNCATE TABLE {table};
        ALTER TABLE {table} ADD COLUMNS (b INT) CASCADE; ALTER TABLE {table} DROP PARTITION (p=1);
        ALTER TABLE {table} RENAME TO {table}_2; CREATE VIEW {table} AS SELECT * FROM {table}_2; DROP TABLE {table}_2"""
    ours.run(script, "--dry-run", *relay.option)
    assert {call.split("_")[0] for call in relay.calls} == {"set", "get"}
    assert ours.rows(f"SELECT * FROM {table}") == [["1", "1"]]
