import pytest
from metastore.users import user_of

from testbed.certificates import PASSWORD, Certificates
from testbed.kerberos import REALM
from testbed.metastore import Metastore, Server


@pytest.fixture(scope="module")
def guarded(secured_cluster, unique):
    """Offers every protection."""
    settings = {
        "hive.metastore.sasl.enabled": "true",
        "hive.metastore.kerberos.principal": f"hive/_HOST@{REALM}",
        "hive.metastore.warehouse.dir": f"{secured_cluster.root_url}/user/hive/warehouse",
        "hive.metastore.authorization.storage.checks": "true",
        "hive.metastore.kerberos.keytab.file": secured_cluster.realm.keytab("hive"),
    }
    home = secured_cluster.folder / unique("metastore")
    server = Server(main="SecuredMetastore", folders=[secured_cluster.conf])
    yield Metastore.connect(secured_cluster.processes, home, settings, server)
    secured_cluster.processes.stop([home.name])


@pytest.fixture
def alice(forager, secured_cluster, guarded, unique):
    return user_of(guarded, forager.on(secured_cluster), unique("db"))


@pytest.mark.parametrize("protection", ["authentication", "integrity", "privacy"])
def test_tables_are_made_in_the_users_name(alice, secured_cluster, protection):
    large = "x" * 30_000
    properties = ", ".join(f"'k{n}'='{large}'" for n in range(7))  # More than SASL's buffer, both ways.
    script = f"""
        CREATE TABLE t (a INT) PARTITIONED BY (p INT) TBLPROPERTIES ({properties}); ALTER TABLE t ADD PARTITION (p=2);
        ALTER TABLE t RENAME TO u; SHOW PARTITIONS u; SHOW TBLPROPERTIES u ('k6'); DESCRIBE FORMATTED u"""
    trust = f"forager.tls.ca.file={secured_cluster.certificates.authority}"  # HDFS follows the protection too.
    rows = alice.rows(script, "--hiveconf", f"hadoop.rpc.protection={protection}", "--hiveconf", trust)
    assert (rows[0], rows[1][0]) == (["p=2"], large)
    assert ["Owner:", "alice"] in [[field.strip() for field in row[:2]] for row in rows]
    assert secured_cluster.hdfs.access(f"/user/hive/warehouse/{alice.database}.db").owner == "alice"


def test_a_user_without_the_right_drops_nothing(alice, secured_cluster):
    alice.run("CREATE TABLE t AS SELECT 1 AS a")
    bob = alice.with_env(KRB5CCNAME=secured_cluster.realm.ticket("bob"))
    assert "Metastore refused drop_table" in bob.fails("DROP TABLE t")
    assert alice.rows("SELECT * FROM t") == [["1"]]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("hive.metastore.sasl.enabled=false", "it demands Kerberos; set hive.metastore.sasl.enabled=true"),
        (f"hive.metastore.kerberos.principal=hbase/_HOST@{REALM}", "hive.metastore.kerberos.principal"),
        (f"hive.metastore.kerberos.principal=nobody/_HOST@{REALM}", "hive.metastore.kerberos.principal"),
    ],
)
def test_wrong_settings_name_the_cure(alice, setting, words):
    assert words in alice.call("--hiveconf", setting, "-e", "SHOW TABLES").stderr


def test_no_ticket_names_the_cure(alice, tmp_path):
    assert "kinit" in alice.with_env(KRB5CCNAME=f"FILE:{tmp_path}/none").call("-e", "SHOW TABLES").stderr


def test_an_open_metastore_is_not_used_in_place_of_a_secured_one(alice, metastore):
    result = alice.call("--hiveconf", f"hive.metastore.uris={metastore.uri}", "-e", "SHOW TABLES")
    assert result.code != 0
    assert "as one without Kerberos would" in result.stderr


def test_tls_verifies_the_server(forager, own_metastore, tmp_path):
    certificates = Certificates(tmp_path / "certificates")
    certificates.create()
    settings = {
        "hive.metastore.use.SSL": "true",
        "hive.metastore.keystore.path": certificates.keystore,
        "hive.metastore.keystore.password": PASSWORD,
    }
    trust = f"SET hive.metastore.truststore.path={certificates.truststore};"
    trust += f"SET hive.metastore.truststore.password={PASSWORD};"
    with own_metastore(settings, Server()) as server:
        user = forager.with_env(**server.env)
        assert user.rows(f"{trust} CREATE TABLE t AS SELECT 1 AS a; SELECT * FROM t") == [["1"]]
        assert "is not trusted" in user.fails("SHOW TABLES")
        assert "another host" in user.fails(
            f"{trust} SET hive.metastore.uris=thrift://127.0.0.1:{server.port}; SHOW TABLES"
        )
        assert "it demands TLS" in user.fails("SET hive.metastore.use.SSL=false; SHOW TABLES")
