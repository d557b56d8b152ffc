"""HBase under Kerberos with wrapped traffic, TLS and the access controller. One restart of the servers serves all."""

import subprocess
import time

import pytest
from hbase.tables import attach, create

from testbed import install
from testbed.certificates import PASSWORD, Certificates
from testbed.jvm import HBASE
from tests.clusters.secured_hbase import check_every_operation

pytestmark = pytest.mark.disruptive

CONTROLLER = "org.apache.hadoop.hbase.security.access.AccessController"


def store(kind, path, password=PASSWORD):
    return f"SET hbase.rpc.tls.{kind}.location={path}; SET hbase.rpc.tls.{kind}.password={password};"


def tls(setting=""):
    return f"SET hbase.client.netty.tls.enabled=true; {setting}"


def once_granted(runner, script):
    for _ in range(100):
        if "AccessDenied" not in (result := runner.run(script, code=None)).stderr:
            break
        time.sleep(0.2)
    assert result.code == 0, result.stderr
    return result.rows


@pytest.fixture(scope="module")
def hardened(secured_cluster):
    """The servers take TLS, which they grant only to clients with a certificate, and connections without it."""
    certificates = secured_cluster.certificates
    secured_cluster.restart_hbase(
        {
            "hbase.rpc.protection": "integrity,privacy",
            "hbase.security.authorization": "true",
            **{f"hbase.coprocessor.{role}.classes": CONTROLLER for role in ("master", "regionserver", "region")},
            "hbase.server.netty.tls.enabled": "true",
            "hbase.rpc.tls.keystore.location": certificates.keystore,
            "hbase.rpc.tls.keystore.password": PASSWORD,
            "hbase.rpc.tls.truststore.location": certificates.truststore,
            "hbase.rpc.tls.truststore.password": PASSWORD,
        }
    )
    secured_cluster.processes.wait_until("master", lambda: secured_cluster.judge.exists("hbase:acl"))
    secured_cluster.judge.grant("alice", "RWCA")
    yield secured_cluster
    secured_cluster.restart_hbase({})


@pytest.fixture(scope="module")
def query(hardened, module_forager, unique):
    """A script that reads the row a, 1."""
    name = unique()
    hardened.judge.create(name)
    hardened.judge.put(name, [("a", "f:v", "1")])
    script = "DROP TABLE IF EXISTS t;" + attach("t", name, "k STRING, v INT", ":key,f:v") + "SELECT * FROM t;"
    once_granted(module_forager.on(hardened), script)
    return script


@pytest.fixture
def alice(forager, hardened, query):
    return forager.on(hardened)


@pytest.mark.parametrize(
    "settings", ["SET hbase.rpc.protection=integrity;", "SET hbase.rpc.protection=privacy;", tls()]
)
def test_every_operation_works(alice, hardened, table, settings):
    check_every_operation(alice, hardened, table, settings)


def test_more_protection_than_was_asked_for_is_taken(alice, query):
    assert alice.rows("SET hbase.rpc.protection=authentication;" + query) == [["a", "1"]]


def test_stores_may_be_jks_or_pem(alice, hardened, query, tmp_path):
    certificates, jks, pem = hardened.certificates, tmp_path / "store.jks", tmp_path / "own.pem"
    keytool = [install.jdk(HBASE.jdk) / "keytool", "-noprompt"]
    for arguments in (
        f"-importkeystore -srckeystore {certificates.keystore} -srcstorepass {PASSWORD} -destkeystore {jks}"
        f" -deststoretype JKS -deststorepass {PASSWORD}",
        f"-importcert -file {certificates.authority} -keystore {jks} -storepass {PASSWORD}",
    ):
        subprocess.run([*keytool, *arguments.split()], check=True, capture_output=True)
    pem.write_text("".join((certificates.folder / name).read_text() for name in ("server.key", "server.pem")))
    for stores in (
        store("keystore", jks) + store("truststore", jks, password=""),
        store("keystore", pem) + store("truststore", certificates.authority),
    ):
        assert alice.rows(tls(stores) + query) == [["a", "1"]]
    for path in (jks, certificates.keystore):
        error = alice.fails(tls(store("keystore", path, "hunter2")) + query)
        assert f"hbase.rpc.tls.keystore.location: {path}: its password is wrong" in error
        assert "hunter2" not in error
    jks.write_bytes(jks.read_bytes()[:100])
    assert f"hbase.rpc.tls.truststore.location: {jks}" in alice.fails(tls(store("truststore", jks)) + query)


def test_the_servers_certificate_is_verified(alice, hardened, query, tmp_path):
    (other := Certificates(tmp_path / "other")).create()
    error = alice.fails(tls(f"SET forager.tls.ca.file={other.authority};") + query)
    assert all(part in error for part in ("its certificate is not trusted", "forager.tls.ca.file")), error

    by_address = f"""SET hbase.zookeeper.quorum=; SET hbase.masters=127.0.0.1:{hardened.ports.master};
        SET hbase.master.kerberos.principal={hardened.realm.principal("hbase")};"""
    assert "its certificate is for another host" in alice.fails(tls(by_address) + query)
    unchecked = "SET hbase.client.netty.tls.verify.server.hostname=false;"
    assert alice.rows(tls(by_address + unchecked) + query) == [["a", "1"]]


def test_a_missing_certificate_of_the_clients_is_named(alice, query):
    assert "hbase.rpc.tls.keystore.location" in alice.fails(tls(store("keystore", "")) + query)


def test_each_right_allows_its_operations_and_a_denied_one_is_named(alice, hardened, table, unique):
    hardened.judge.create(table)
    hardened.judge.put(table, [("a", "f:v", "1")])
    bob = alice.with_env(KRB5CCNAME=hardened.realm.ticket("bob"))
    bob.run(attach("u", table, "k STRING, v INT", ":key,f:v"))

    def check_denied(script, right):
        error = bob.fails(script)
        assert all(part in error for part in ("AccessDeniedException", "bob", right, "grant")), error
        assert "tried for" not in error

    check_denied("SELECT * FROM u", table)
    check_denied(create(unique(), "k STRING, v INT"), "CREATE")
    hardened.judge.grant("bob", "R", table)
    assert once_granted(bob, "SELECT * FROM u") == [["a", "1"]]
    check_denied("INSERT INTO u VALUES ('b', 2)", "WRITE")
    hardened.judge.grant("bob", "RW", table)
    once_granted(bob, "INSERT INTO u VALUES ('b', 2)")
    found = bob.call("doctor", "--hbase-table", table)
    assert found.code == 0, found.stdout
    assert [line.split()[0] for line in found.stdout.decode().splitlines() if table in line] == ["ok", "ok", "warn"]
    load = "INSERT INTO u SELECT /*+USE_BULKLOAD*/ 'c', 3"
    check_denied(load, table)
    hardened.judge.grant("bob", "RWC", table)
    once_granted(bob, load)
    assert list(hardened.judge.rows(table)) == [b"a", b"b", b"c"]
