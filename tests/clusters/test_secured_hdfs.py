"""HDFS under Kerberos: routes, levels of protection and failover. It has a cluster of its own, which it restarts."""

import re
import time
from dataclasses import replace

import pytest

from testbed import httpfs
from testbed.cluster import TESTS
from testbed.secured import NAMENODES, SecuredCluster

TEXT = "".join(f"line {number}\n" for number in range(200_000)).encode()
LEVELS = ["authentication", "integrity", "privacy"]
WEB = {"forager.hdfs.protocol": "webhdfs"}


class Copy:
    """alice copies a table of several blocks, and reads the copy."""

    def __init__(self, cluster, forager, folder):
        self.cluster, self.forager, self.folder = cluster, forager.on(cluster), folder
        cluster.hdfs.mkdir(folder, owner="alice")
        cluster.hdfs.put(f"{folder}/in/lines", TEXT)

    def script(self, settings, root=""):
        return f"""{"".join(f"SET {name}={value};" for name, value in settings.items())}
            SET dfs.blocksize=1m;
            CREATE TEMPORARY EXTERNAL TABLE source (line STRING) LOCATION '{root}{self.folder}/in';
            CREATE TEMPORARY EXTERNAL TABLE target (line STRING) LOCATION '{root}{self.folder}/out';
            INSERT OVERWRITE TABLE target SELECT * FROM source;"""

    def run(self, settings, root=""):
        assert self.forager.run(self.script(settings, root) + "SELECT * FROM target").stdout == TEXT
        self.check()

    def fails(self, settings):
        return self.forager.fails(self.script(settings))

    def check(self):
        (written,) = self.cluster.hdfs.files(f"{self.folder}/out")
        assert self.cluster.hdfs.get(written) == TEXT
        assert self.cluster.hdfs.access(written).owner == "alice"

    def logins(self):
        """How those who moved the bytes had logged in. A DataNode that serves WebHDFS shows a TOKEN."""
        pattern = rf"ugi=alice\S* \(auth:(\w+)\).*cmd=(?:open|create)\tsrc={self.folder}/.*proto=rpc"
        return set(re.findall(pattern, audit(self.cluster)))


def audit(cluster):
    return "".join(cluster.processes.log(name).read_text() for name in NAMENODES)


@pytest.fixture(scope="module")
def cluster():
    with SecuredCluster.attach_or_start(None, replace(TESTS, region_servers=0)) as running:
        yield running


@pytest.fixture
def copy(cluster, forager, unique):
    return Copy(cluster, forager, f"/tmp/{unique()}")


@pytest.fixture
def trust(cluster):
    return {"forager.tls.ca.file": cluster.certificates.authority}


class TestWithAuthenticationAlone:
    def test_blocks_travel_natively(self, copy):
        copy.run({})
        assert copy.logins() == {"KERBEROS"}

    def test_webhdfs_uses_tokens_and_cancels_them(self, copy, cluster):
        copy.run(WEB)
        assert copy.logins() == {"TOKEN"}
        made, cancelled = (audit(cluster).count(f"cmd={verb}DelegationToken") for verb in ("get", "cancel"))
        assert made == cancelled > 0

    def test_swebhdfs(self, copy, trust):
        copy.run(trust, "swebhdfs://secured")
        assert copy.logins() == {"TOKEN"}

    def test_certificates_are_verified(self, copy, cluster, trust, tmp_path):
        https = {"forager.hdfs.https": "true"}
        assert re.search("cannot be verified .*; set forager.tls.ca.file", copy.fails(https))
        by_address = {
            f"dfs.namenode.https-address.secured.{n}": f"127.0.0.1:{cluster.port(f'{n}.https')}" for n in NAMENODES
        }
        assert "is for another host" in copy.fails(https | trust | by_address)
        (tmp_path / "text").write_text("no certificate\n")
        assert "holds no certificates in PEM" in copy.fails(https | {"forager.tls.ca.file": tmp_path / "text"})
        plain = {f"dfs.namenode.https-address.secured.{n}": f"localhost:{cluster.port(f'{n}.http')}" for n in NAMENODES}
        assert "check that this is the port for HTTPS" in copy.fails(https | trust | plain)

    def test_nothing_goes_with_less_protection_than_is_asked(self, copy, trust):
        privacy, http = {"hadoop.rpc.protection": "privacy"}, {"dfs.http.policy": "HTTP_ONLY"}
        assert "asks for privacy, and the server offers only authentication" in copy.fails(privacy | trust)
        assert "hadoop.rpc.protection asks for protection that WebHDFS lacks" in copy.fails(privacy | http)
        assert "check that dfs.data.transfer.protection" in copy.fails(
            {"dfs.data.transfer.protection": "privacy"} | http
        )
        assert "the NameNode gives no key" in copy.fails({"dfs.encrypt.data.transfer": "true"} | http)
        assert "TOKEN" not in copy.logins()

    def test_httpfs(self, cluster, forager, unique):
        address = httpfs.start(cluster)
        for settings, root in [({"forager.hdfs.httpfs": f"http://{address}"}, ""), ({}, f"webhdfs://{address}")]:
            copy = Copy(cluster, forager, f"/tmp/{unique()}")
            copy.run(settings, root)
            copy.run(settings, root)  # This one replaces files.
            assert copy.logins() == {"PROXY"}
        cluster.processes.stop(["httpfs"])

    @pytest.mark.parametrize("kill", [False, True])
    def test_writes_outlive_a_failover(self, cluster, forager, unique, kill):
        copies = [Copy(cluster, forager, f"/tmp/{unique()}") for _ in range(2)]
        slow = {"forager.read.rate": 15_000, "forager.hdfs.timeout": 200}
        runs = [copy.forager.start(copy.script(slow | route)) for copy, route in zip(copies, [{}, WEB], strict=True)]
        for copy, run in zip(copies, runs, strict=True):
            while run.poll() is None and not cluster.hdfs.files(f"{copy.folder}/out"):
                time.sleep(0.1)
        with cluster.failing_over(kill=kill):
            assert [run.poll() for run in runs] == [None, None]
            time.sleep(8)  # Long enough to fill a block.
        for copy, run in zip(copies, runs, strict=True):
            _, errors = run.communicate()
            assert run.returncode == 0, errors
            copy.check()
        assert [copy.logins() for copy in copies] == [{"KERBEROS"}, {"TOKEN"}]


class TestWithSaslAndHttpsOnly:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _restart(cls, cluster):
        offer = dict.fromkeys(["hadoop.rpc.protection", "dfs.data.transfer.protection"], ",".join(LEVELS))
        cluster.restart_hdfs({**offer, "dfs.http.policy": "HTTPS_ONLY", "ignore.secure.ports.for.testing": "false"})

    @pytest.mark.parametrize("level", LEVELS)
    def test_each_level(self, copy, trust, level):
        copy.run(trust | {"hadoop.rpc.protection": level, "dfs.data.transfer.protection": level})
        assert copy.logins() == {"KERBEROS"}

    def test_https_may_stand_in(self, copy, trust):
        copy.run(trust | WEB | {"dfs.data.transfer.protection": "privacy"})
        assert copy.logins() == {"TOKEN"}


class TestWithAes:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def _restart(cls, cluster):
        aes = {"dfs.encrypt.data.transfer.cipher.suites": "AES/CTR/NoPadding"}
        cluster.restart_hdfs({"dfs.encrypt.data.transfer": "true", **aes, "dfs.http.policy": "HTTP_ONLY"})

    @pytest.mark.parametrize("clients_setting", ["true", "false"])
    def test_the_namenode_decides(self, copy, clients_setting):
        copy.run({"dfs.encrypt.data.transfer": clients_setting})
        assert copy.logins() == {"KERBEROS"}

    def test_plain_http_only_when_asked(self, copy):
        assert "dfs.encrypt.data.transfer asks for protection that WebHDFS lacks" in copy.fails(WEB)
        copy.run(WEB | {"forager.hdfs.https": "false"})
