"""forager doctor, on a sound cluster and on broken settings."""

import socket
from contextlib import closing

import pytest
from hbase.relay import Relay


def examine(forager, *settings, options=()):
    """The exit code, and what was found as {subject: [(verdict, text)]}."""
    result = forager.call("doctor", *options, *(part for setting in settings for part in ("--hiveconf", setting)))
    found = {}
    for line in result.stdout.decode().splitlines():
        found.setdefault(line[6:20].strip(), []).append((line[:4].strip(), line[20:].strip()))
    return result.code, found


def verdicts(found):
    return {subject: [verdict for verdict, _ in lines] for subject, lines in found.items()}


@pytest.fixture
def closed():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{bound.getsockname()[1]}"


def test_with_no_cluster_all_is_skipped(forager):
    code, found = examine(forager)
    assert (code, verdicts(found)) == (
        0,
        {"settings": ["ok"], "HDFS": ["skip"], "HBase": ["skip"], "Metastore": ["skip"]},
    )
    assert list(forager.folder.iterdir()) == []


def test_a_sound_cluster_passes_and_is_left_as_it_was(forager, cluster, hdfs, hdfs_dir, space):
    folders = [f"forager.bulk.staging.dir={hdfs_dir}/not/yet", f"hive.metastore.warehouse.dir={hdfs_dir}"]
    code, found = examine(forager.on(cluster), *folders, options=["--hbase-table", space.table])
    assert code == 0, found
    del found["Metastore"]
    assert all(verdict == "ok" for lines in found.values() for verdict, _ in lines), found
    assert found["HBase version"][0][1].startswith("2.6.")
    assert [text for _, text in found["region server"]] == [
        f"localhost:{port} answers" for port in sorted(cluster.ports.region_servers)
    ]
    assert (len(found["table"]), len(found["staging"]), len(found["warehouse"])) == (3, 1, 1)
    assert hdfs.names(hdfs_dir) == []


def test_a_dead_member_of_a_live_quorum_is_a_warning(forager, cluster, closed):
    code, found = examine(forager.on(cluster), f"hbase.zookeeper.quorum={closed},localhost")
    assert (code, verdicts(found)["ZooKeeper"]) == (0, ["warn", "ok"])
    assert f"{closed}: connection refused; check hbase.zookeeper.quorum" in found["ZooKeeper"][0][1]


def test_dead_services_all_fail_with_their_cure(forager, cluster, closed):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        quorum = f"hbase.zookeeper.quorum=127.0.0.1:{silent.getsockname()[1]},zk.invalid"
        code, found = examine(forager.on(cluster), quorum, f"dfs.namenode.http-address={closed}")
    assert code == 1
    del found["Metastore"]
    assert verdicts(found) == {"settings": ["ok"], "NameNode": ["FAIL"], "ZooKeeper": ["FAIL"] * 2, "staging": ["FAIL"]}
    assert "check dfs.namenode.http-address" in found["NameNode"][0][1]
    assert "no answer" in found["ZooKeeper"][0][1]
    assert "does not resolve" in found["ZooKeeper"][1][1]


def test_an_advertised_name_that_does_not_resolve_fails(forager, cluster):
    with closing(Relay(cluster)) as relay:
        relay.host = b"a.invalid"
        code, found = examine(forager.on(cluster), options=relay.options)
    assert (code, verdicts(found)["master"]) == (1, ["FAIL"])
    assert "add it to DNS or /etc/hosts" in found["master"][0][1]


def test_denied_folders_and_a_missing_table_are_named(forager, cluster, hdfs_dir, table):
    guest = forager.on(cluster).with_env(HADOOP_USER_NAME="guest")
    folders = [f"forager.bulk.staging.dir={hdfs_dir}", f"hive.metastore.warehouse.dir={hdfs_dir}"]
    code, found = examine(guest, *folders, options=["--hbase-table", table])
    assert (code, [verdicts(found)[name] for name in ("warehouse", "table", "staging")]) == (
        1,
        [["warn"], ["FAIL"], ["FAIL"]],
    )
    assert all(part in found["staging"][0][1] for part in ("user=guest", "forager.bulk.staging.dir"))


def test_each_metastore_is_asked(forager, metastore, closed):
    code, found = examine(forager, f"hive.metastore.uris=thrift://{closed},{metastore.uri}")
    assert (code, verdicts(found)["Metastore"]) == (0, ["warn", "ok"])
    assert "version 3." in found["Metastore"][1][1]
    code, found = examine(forager, f"hive.metastore.uris=thrift://{closed}")
    assert (code, verdicts(found)["Metastore"]) == (1, ["FAIL"])
    assert closed in found["Metastore"][0][1]


def test_a_broken_site_file_is_the_only_finding(forager, tmp_path):
    (tmp_path / "hbase-site.xml").write_text("<configuration><property>")
    code, found = examine(forager.with_env(HBASE_CONF_DIR=str(tmp_path)))
    assert (code, verdicts(found)) == (1, {"settings": ["FAIL"]})
    assert "hbase-site.xml" in found["settings"][0][1]
