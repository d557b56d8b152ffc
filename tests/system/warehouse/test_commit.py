"""Commits that are interrupted, or that meet other runs."""

import os
import signal
import subprocess
import time

import pytest

PARTITIONS = 400
OLD = [[str(PARTITIONS // 2), "0"]]
NEW = [[str(PARTITIONS), str(PARTITIONS)]]
RESET = f"""
    DROP TABLE IF EXISTS t; CREATE TABLE t (v INT) PARTITIONED BY (p INT);
    INSERT INTO t PARTITION (p) SELECT 0, n FROM numbers WHERE n < {PARTITIONS // 2}"""
OVERWRITE = "INSERT OVERWRITE TABLE t PARTITION (p) SELECT 1, n FROM numbers"
SUMMARY = "SELECT count(*), sum(v) FROM t"

# As release 0.1 writes it. Every later release must complete it.
JOURNAL_1 = """\
forager-journal\t1
id\t0123456789abcdef
table\tt
folder\tp=1
partition\t1
remove\tgone
remove\told
remove\tsame
add\tsame
add\tsecond
folder\tp=2
new
partition\t2
take\ttaken\t{origin}
end
"""
WAITING = ".forager-0123456789abcdef"


@pytest.fixture
def stopped_at(local, numbers):
    """stopped_at(pattern) is a run of OVERWRITE, stopped while the table's folder has a match for the pattern."""
    numbers(local, PARTITIONS)
    writers = []

    def stop(pattern):
        for _ in range(20):
            local.run(RESET)
            writers.append(writer := local.forager.start(OVERWRITE, *local.options))
            os.setpriority(os.PRIO_PROCESS, writer.pid, 19)
            while writer.poll() is None:
                writer.send_signal(signal.SIGSTOP)
                os.waitid(os.P_PID, writer.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
                if any(local.path("w/t").glob(pattern)):
                    return writer
                writer.send_signal(signal.SIGCONT)
                time.sleep(0.001)
        raise AssertionError(f"no run was caught at {pattern}")

    yield stop
    for writer in writers:
        writer.kill()
        writer.communicate()


def leftovers(local):
    return list(local.path("w/t").rglob(".*"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.parametrize(
    ("moment", "outcomes"),
    [(".forager-staging-*/9*", [OLD]), (".forager-commit-*/plan", [OLD, NEW]), (".forager-commit-*/journal", [NEW])],
)
def test_an_interrupted_overwrite_is_all_old_or_all_new(local, stopped_at, how, moment, outcomes):
    writer = stopped_at(moment)
    writer.send_signal(how)
    writer.send_signal(signal.SIGCONT)
    writer.wait()
    summary = local.rows(SUMMARY)
    assert summary in outcomes
    assert leftovers(local) == []
    assert len(local.names("w/t")) == int(summary[0][0])


def test_several_readers_may_meet_the_same_journal(local, stopped_at):
    stopped_at(".forager-commit-*/journal").kill()
    readers = [local.forager.start(SUMMARY, *local.options) for _ in range(3)]
    assert [reader.communicate()[0].decode().split() for reader in readers] == NEW * 3


def test_a_reader_leaves_live_staging_alone(local, stopped_at):
    writer = stopped_at(".forager-staging-*/9*")
    assert local.rows(SUMMARY) == OLD
    writer.send_signal(signal.SIGCONT)
    assert writer.wait() == 0
    assert local.rows(SUMMARY) == NEW


def test_a_reader_waits_for_a_live_commit(local, stopped_at):
    writer = stopped_at(".forager-commit-*/journal")
    reader = local.forager.start(SUMMARY, *local.options)
    with pytest.raises(subprocess.TimeoutExpired):
        reader.wait(1)
    writer.send_signal(signal.SIGCONT)
    assert writer.wait() == 0
    assert [reader.communicate()[0].decode().split()] == NEW


def test_overwrites_at_the_same_time_never_mix(place):
    place.run("CREATE TABLE t (v INT)")
    script = "INSERT OVERWRITE TABLE t VALUES (1);" * 5
    writers = [place.forager.start(script, *place.options) for _ in range(3)]
    errors = [writer.communicate()[1] for writer in writers]
    assert [writer.returncode for writer in writers] == [0, 0, 0], errors
    assert len(place.names("w/t")) == 1


def interrupt(place, name, journal=JOURNAL_1):
    """Lays out a commit of another run: its journal, stored under `name`, and its waiting files."""
    place.run("CREATE TABLE t (v INT) PARTITIONED BY (p INT); ALTER TABLE t ADD PARTITION (p=1)")
    place.put(f"w/t/.forager-commit-nobody-1/{name}", journal.format(origin=place.url("in/mine")))
    place.put(f"w/t/p=1/{WAITING}-1", "11\n")
    place.put("w/t/p=2/_made", "")
    place.put(f"in/{WAITING}-0", "20\n")


def test_a_version_1_journal_is_completed(place):
    interrupt(place, "journal")
    place.put("w/t/p=1/same", "10\n")
    result = place.run("SELECT * FROM t ORDER BY v")
    assert result.rows == [["10", "1"], ["11", "1"], ["20", "2"]]
    assert "completed an interrupted write" in result.stderr
    assert sorted(place.files("")) == ["w/t/p=1/same", "w/t/p=1/second", "w/t/p=2/_made", "w/t/p=2/taken"]


def test_a_version_1_plan_is_undone(place):
    interrupt(place, "plan")
    place.put("w/t/p=1/old", "1\n")
    assert place.rows("SELECT * FROM t") == [["1", "1"]]
    assert sorted(place.files("")) == ["in/mine", "w/t/p=1/old", "w/t/p=2/_made"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("journal\t1", "journal\t2", "format version '2'"),
        ("end\n", "", "cut off"),
        ("remove\told", "remove\t..", "line 7 of the journal is damaged"),
        ("table\tt", "table\tu", "partitions to add to table u"),
    ],
)
def test_a_journal_that_cannot_be_followed_changes_nothing(local, old, new, message):
    interrupt(local, "journal", JOURNAL_1.replace(old, new))
    local.put("w/t/p=1/old", "1\n")
    assert message in local.fails("SELECT * FROM t")
    assert local.names("w/t/p=1") == [f"{WAITING}-1", "old"]


def test_a_journal_cannot_reach_a_folder_that_its_run_did_not_mark(local):
    local.put("private/old", "1\n")
    interrupt(local, "journal", f"forager-journal\t1\nid\t1\nfolder\t{local.url('private')}\nremove\told\nend\n")
    local.run("SELECT * FROM t")
    assert local.exists("private/old")


def test_another_machines_folders_go_only_when_they_are_old(local):
    local.run("CREATE TABLE t (v INT)")
    for name, hours in (("staging-a-1-1-1", 1), ("staging-b-1-1-1", 25), ("commit-c-1-1-1", 1)):
        local.put(f"w/t/.forager-{name}/0", "1\n")
        os.utime(local.path(f"w/t/.forager-{name}"), (time.time() - hours * 3600,) * 2)
    assert local.rows("SELECT * FROM t") == []
    assert local.names("w/t") == [".forager-staging-a-1-1-1"]
