"""What forager asks of the Metastore to read a transactional table."""

import pytest
from metastore.users import forward, user_of


@pytest.fixture(scope="module")
def ours(module_forager, cluster, metastore, acid_hive):
    acid_hive.run("""
        CREATE TABLE appended (a INT) TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only');
        INSERT INTO appended VALUES (1)""")
    return user_of(metastore, module_forager.on(cluster), acid_hive.database)


def test_a_statement_holds_one_snapshot_and_a_lock(ours, acid_hive, relay):
    locks = []

    def look(call, server):
        locks.extend(acid_hive.rows("SHOW LOCKS appended")[1:])
        acid_hive.run("INSERT INTO appended VALUES (2)")
        return forward(call, server)

    relay.faults["get_valid_write_ids"] = look
    assert ours.rows("SELECT a FROM appended UNION ALL SELECT a FROM appended", *relay.option) == [["1"], ["1"]]
    assert [{"ACQUIRED", "SHARED_READ"} <= set(lock) for lock in locks] == [True]
    assert (relay.calls.count("open_txns"), relay.calls[-1]) == (1, "commit_txn")
    assert acid_hive.rows("SHOW LOCKS appended")[1:] == []
    assert ours.rows("SELECT sum(a) FROM appended") == [["3"]]


def test_a_long_statement_keeps_its_transaction_alive(ours, relay):
    def mark(call, server):
        (ours.folder / "beaten").touch()
        return forward(call, server)

    relay.faults["heartbeat"] = mark
    wait = f"until test -e {ours.folder}/beaten; do sleep 0.1; done; cat"
    script = f"""SET hive.txn.timeout=1s; SELECT TRANSFORM(a) USING "sh -c '{wait}'" AS b FROM appended WHERE a = 1"""
    assert ours.rows(script, *relay.option) == [["1"]]


@pytest.mark.parametrize("statement", ["DROP TABLE appended", "ALTER TABLE appended RENAME TO other"])
def test_only_hive_changes_its_definition(ours, statement):
    assert "is transactional (ACID)" in ours.fails(statement)
    assert ours.rows("SHOW VIEWS 'appended'; SELECT min(a) FROM appended") == [["1"]]
