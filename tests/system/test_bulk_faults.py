"""What happens to a bulk load when the cluster changes or fails under it."""

import signal
import threading

import pytest
from bulk_loads import LOAD, loads_fixture, numbered  # noqa: F401
from webhdfs_relay import Relay, first_time

from testbed.judge import Family

ROWS, CELLS = numbered(3000)
SPLIT_KEYS = ["001000", "002000"]


def is_upload(request):
    return request.is_upload


def test_regions_that_split_and_move_meanwhile_get_their_rows(loads, cluster, judge, table):
    def reshape(_):
        for key in ("000500", "002999"):
            judge.split(table, key)
        judge.move(table, "001500")

    judge.create(table, Family(compression=cluster.codecs[-1], block_size=1024), splits=SPLIT_KEYS)
    with Relay(cluster, first_time(is_upload, reshape)) as relay:
        loads.run(loads.script(ROWS), *relay.options)
    assert [len(files) for files in judge.store_files(table)] == [1] * 5
    assert judge.rows(table) == CELLS
    assert judge.get(table, list(CELLS)[::7]) == {key: CELLS[key] for key in list(CELLS)[::7]}


def test_a_region_that_splits_while_files_are_being_cut_is_cut_again(loads, cluster, judge, table):
    first = first_time(is_upload, lambda _: judge.split(table, "001000"))
    second = first_time(lambda request: request.is_download, lambda _: judge.split(table, "002000"))
    judge.create(table)
    with Relay(cluster, lambda request: (first(request), second(request))) as relay:
        loads.run(loads.script(ROWS), *relay.options)
    assert [len(files) for files in judge.store_files(table)] == [1] * 3
    assert judge.rows(table) == CELLS


def test_a_refused_file_leaves_an_exact_account(loads, cluster, judge, table):
    def spoil(request):
        if request.is_upload and b"001500" in request.body:
            request.body = request.body[:-100]

    judge.create(table, splits=SPLIT_KEYS)
    with Relay(cluster, spoil) as relay:
        message = loads.fails(loads.script(ROWS), *relay.options)
    # HBase 1 answers with an exception, which does not tell how far it got.
    refused = "perhaps loaded" if cluster.version == "1.2" else "not loaded"
    assert message.splitlines()[-3:] == [
        "  loaded: rows '000000' to '000999'",
        f"  {refused}: rows '001000' to '001999'",
        "  loaded: rows '002000' to '002999'",
    ]
    assert judge.rows(table) == {key: cells for key, cells in CELLS.items() if not key.startswith(b"001")}
    loads.run(loads.script(ROWS))
    assert judge.rows(table) == CELLS


def test_a_vanished_file_is_not_taken_for_loaded(loads, cluster, judge, table):
    judge.create(table)
    swallow = first_time(is_upload, lambda request: setattr(request, "answer", (201, b"")))
    with Relay(cluster, swallow) as relay:
        message = loads.fails(loads.script(ROWS), *relay.options)
    # For HBase 1 the file's mode is changed first, which shows its loss.
    assert ("no row was loaded" if cluster.version == "1.2" else "perhaps loaded: rows '000000' to '002999'") in message


@pytest.mark.parametrize("fault, value", [("answer", (500, b"")), ("cut_after", 0)])
def test_a_failed_upload_changes_nothing(loads, cluster, judge, table, fault, value):
    judge.create(table, splits=SPLIT_KEYS)
    hook = first_time(lambda request: b"002500" in request.body, lambda request: setattr(request, fault, value))
    with Relay(cluster, hook) as relay:
        message = loads.fails(loads.script(ROWS), *relay.options)
    assert "cannot write hdfs://" in message
    assert relay.address in message
    assert judge.store_files(table) == [[], [], []]


def test_an_interrupt_cleans_up_and_changes_nothing(loads, cluster, judge, table):
    started, process = threading.Event(), None

    def interrupt(_):
        started.wait()
        process.send_signal(signal.SIGINT)

    judge.create(table, splits=SPLIT_KEYS)
    with Relay(cluster, first_time(is_upload, interrupt)) as relay:
        process = loads.forager.start(loads.script(ROWS), *relay.options)
        started.set()
        assert b"interrupted" in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    loads.check_staging()
    assert judge.store_files(table) == [[], [], []]


def test_an_unwritable_staging_folder_names_its_setting(loads, judge, table):
    loads.run(loads.source(ROWS) + loads.target())
    guest = loads.forager.with_env(HADOOP_USER_NAME="guest")
    message = guest.fails(f"SET forager.bulk.staging.dir={loads.staging}; {LOAD}")
    assert "forager.bulk.staging.dir" in message
    assert "Permission denied: user=guest" in message

    guest.run(LOAD)
    assert judge.rows(table) == CELLS
