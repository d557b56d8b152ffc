"""HBase under Kerberos, on an HDFS with two NameNodes."""

import re
import shutil
import socket
import time
from functools import partial

import pytest
from hbase.tables import attach, text_table

from testbed.jvm import HBASE, QUICK
from testbed.kerberos import REALM
from testbed.processes import listening
from testbed.sites import free_ports
from tests.clusters.secured_hbase import check_every_operation


@pytest.fixture
def alice(forager, secured_cluster):
    return forager.on(secured_cluster)


@pytest.fixture(scope="module")
def query(secured_cluster, unique):
    """A script that reads the row a, 1."""
    name = unique()
    secured_cluster.judge.create(name)
    secured_cluster.judge.put(name, [("a", "f:v", "1")])
    return "DROP TABLE IF EXISTS t;" + attach("t", name, "k STRING, v INT", ":key,f:v") + "SELECT * FROM t;"


def test_every_operation_works_before_and_after_a_failover(alice, secured_cluster, unique):
    check_every_operation(alice, secured_cluster, unique())
    secured_cluster.fail_over()
    check_every_operation(alice, secured_cluster, unique())


def test_the_registry_is_asked_with_a_ticket(alice, secured_cluster, query):
    servers = f"hbase.client.bootstrap.servers=localhost:{secured_cluster.ports.region_servers[0]}"
    assert alice.rows(f"SET hbase.zookeeper.quorum=; SET {servers}; {query}") == [["a", "1"]]


def test_a_run_outlasts_its_ticket(alice, secured_cluster, table, unique, tmp_path):
    user, lifetime, count = unique("brief"), 5, 120
    keytab = secured_cluster.realm.add(user, lifetime=lifetime)
    judge = secured_cluster.judge
    judge.create(table)
    process = alice.with_env(KRB5CCNAME=f"FILE:{tmp_path}/none").start(f"""
        SET forager.kerberos.keytab={keytab}; SET forager.kerberos.principal={user}; SET forager.hbase.write.rate=10;
        {text_table("source", tmp_path, "k STRING", range(count))}
        {attach("t", table, "k STRING, v INT", ":key,f:v")}
        INSERT INTO t SELECT k, 1 FROM source;
        INSERT INTO t SELECT /*+USE_BULKLOAD*/ concat('z', k), 2 FROM source;
        SELECT sum(v) FROM t""")
    while process.poll() is None and not judge.rows(table, limit=1):
        time.sleep(0.2)
    time.sleep(lifetime + 1)
    judge.move(table)  # The puts go on over a new connection.
    output, errors = process.communicate(timeout=120)
    assert (process.returncode, output) == (0, b"%d\n" % (3 * count)), errors
    tickets = [
        line for line in secured_cluster.realm.log.read_text().splitlines() if f"{user}@{REALM} for hbase/" in line
    ]
    assert len(tickets) > 1


@pytest.mark.parametrize(
    ("setting", "parts"),
    [
        ("hbase.security.authentication=simple", ["demands Kerberos", "hbase.security.authentication=kerberos"]),
        ("hbase.rpc.protection=privacy", ["hbase.rpc.protection asks for privacy", "only authentication"]),
        (
            f"hbase.master.kerberos.principal=nobody/_HOST@{REALM}",
            ["nobody/localhost", "hbase.master.kerberos.principal"],
        ),
        (
            f"hbase.regionserver.kerberos.principal=hive/_HOST@{REALM}",
            ["region server", "regionserver.kerberos.principal"],
        ),
        ("hbase.master.kerberos.principal=", ["hbase.master.kerberos.principal"]),
        ("hbase.client.netty.tls.enabled=true", ["does not speak TLS"]),
    ],
)
def test_a_wrong_setting_is_named(alice, secured_cluster, query, setting, parts):
    error = alice.fails(f"SET forager.tls.ca.file={secured_cluster.certificates.authority}; SET {setting}; {query}")
    assert all(part in error for part in parts), error
    assert "tried for" not in error


def test_an_expired_ticket_is_named(alice, secured_cluster, query):
    ticket = secured_cluster.realm.ticket("alice", lifetime=1)
    time.sleep(2)
    error = alice.with_env(KRB5CCNAME=ticket).fails(query)
    assert all(part in error for part in ("the HBase master", "expired", "kinit")), error
    found = alice.with_env(KRB5CCNAME=ticket).call("doctor")
    assert found.code == 1
    assert re.search("FAIL +Kerberos .*expired.*kinit", found.stdout.decode())


@pytest.fixture
def strict_zookeeper(secured_cluster, tmp_path, unique):
    """The address of a ZooKeeper that demands a login, with a copy of the cluster's znodes."""
    realm, name, [port] = secured_cluster.realm, unique("zookeeper"), free_ports(1)
    if not (keytab := realm.keytab("zookeeper/localhost")).exists():
        realm.add("zookeeper/localhost")
    shutil.copytree(secured_cluster.folder / "data/zookeeper", tmp_path / "data")
    (tmp_path / "jaas.conf").write_text(
        "Server { com.sun.security.auth.module.Krb5LoginModule required useKeyTab=true storeKey=true"
        f' keyTab="{keytab}" principal="zookeeper/localhost@{REALM}"; }};'
    )
    # With so long a tick the master's session, and so its znode, does not expire.
    (tmp_path / "zoo.cfg").write_text(f"""
        dataDir={tmp_path}/data
        tickTime=100000000
        clientPortAddress=127.0.0.1
        clientPort={port}
        admin.enableServer=false
        sessionRequireClientSASLAuth=true
        authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider""")
    flags = ["-Xmx128m", *QUICK, f"-Djava.security.auth.login.config={tmp_path}/jaas.conf"]
    command = HBASE.command(
        "org.apache.zookeeper.server.ZooKeeperServerMain", folders=[secured_cluster.conf], flags=flags
    )
    secured_cluster.processes.start(name, [*command, str(tmp_path / "zoo.cfg")])
    secured_cluster.processes.wait_until(name, partial(answers, port))
    yield f"localhost:{port}"
    secured_cluster.processes.stop([name])


def answers(port):
    if not listening(port):
        return False
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(b"srvr")
        return connection.recv(100).startswith(b"Zookeeper version")


def test_a_zookeeper_that_demands_a_login_gets_one(alice, query, strict_zookeeper):
    script = f"SET hbase.zookeeper.quorum={strict_zookeeper}; {query}"
    assert alice.rows(script) == [["a", "1"]]
    assert "demands a login" in alice.fails("SET hbase.security.authentication=simple;" + script)
    assert "zookeeper.server.principal" in alice.fails("SET zookeeper.server.principal=hive/_HOST;" + script)
