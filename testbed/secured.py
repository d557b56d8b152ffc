"""A cluster under Kerberos: a KDC, HDFS with two NameNodes under one name service, and HBase."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path

from testbed import sites
from testbed.certificates import PASSWORD, Certificates
from testbed.cluster import DATANODE, NAMENODE, Cluster, Profile, named_folder
from testbed.kerberos import REALM, USERS, Realm
from testbed.processes import listening
from testbed.service import JavaError

VARIABLE = "FORAGER_SECURED_TESTBED"
NAME_SERVICE = "secured"
NAMENODES = ("nn1", "nn2")

type Overrides = Mapping[str, object]


class SecuredCluster(Cluster):
    """`judge`, `hdfs` and every process that `processes` starts hold a ticket of hdfs, the superuser of all services.

    `env` holds one of alice. She and bob own their folders in /user. With no region servers there is no HBase.
    """

    namenodes = NAMENODES

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.realm = Realm(self.folder / "kerberos")
        self.certificates = Certificates(self.folder / "certificates")
        self.processes.variables.update(
            self.realm.env,
            KRB5CCNAME=self._cache("hdfs"),
            JAVA_TOOL_OPTIONS=f"-Djava.security.krb5.conf={self.realm.config}",
        )

    @property
    def env(self) -> dict[str, str]:
        return {**super().env, "KRB5_CONFIG": str(self.realm.config), "KRB5CCNAME": self._cache("alice")}

    @property
    def root_url(self) -> str:
        return f"hdfs://{NAME_SERVICE}"

    def port(self, name: str) -> int:
        """Of `kdc`, or of a NameNode's `rpc`, `http` or `https`: `nn1.http`."""
        return int(json.loads((self.folder / "ports.json").read_text())[name])

    def active_namenode(self) -> str:
        return next(name for name in NAMENODES if self.processes.pid(name) and self.hdfs.is_active(name))

    def fail_over(self, *, kill: bool = False) -> None:
        """Makes the other NameNode the active one. One that is killed then comes back, on standby."""
        with self.failing_over(kill=kill):
            pass

    @contextmanager
    def failing_over(self, *, kill: bool) -> Iterator[None]:
        """The same, with no active NameNode during the context."""
        old = self.active_namenode()
        if kill:
            self.processes.stop([old])
        else:
            self.hdfs.set_active(old, False)
        try:
            yield
        finally:
            self.hdfs.set_active(next(name for name in NAMENODES if name != old), True)
            if kill:
                self._start_namenodes(old)

    def restart_hbase(self, settings: Overrides) -> None:
        """With `settings` over the usual ones in hbase-site.xml, for servers and clients. Tables stay.

        The judge restarts too, so take `judge` and `hdfs` anew.
        """
        self.processes.stop(["master", *self.region_servers, "zookeeper"])
        self._stop_judge()
        shutil.rmtree(self.folder / "data/zookeeper")  # Or the master would wait for the old sessions to expire.
        self._write_hbase_site(settings)
        self._start_zookeeper()
        self._start_hbase()

    def restart_hdfs(self, settings: Overrides) -> None:
        """As restart_hbase, with hdfs-site.xml, for a cluster that has no HBase. Files stay."""
        self.processes.stop([*NAMENODES, "datanode"])
        self._stop_judge()
        self._write_hdfs_site(settings)
        self._start_formatted_hdfs()

    def _cache(self, name: str) -> str:
        return f"FILE:{self.realm.folder}/{name}.ticket"

    def _prepare(self) -> None:
        names = ["kdc", *(f"{node}.{kind}" for node in NAMENODES for kind in ("rpc", "http", "https"))]
        ports = dict(zip(names, sites.free_ports(len(names), but=self.ports.all), strict=True))
        (self.folder / "ports.json").write_text(json.dumps(ports))
        self.realm.start(self.processes, ports["kdc"])
        for name in ("hdfs", "alice"):
            self.realm.log_in(name, self._cache(name))
        self.certificates.create()
        super()._prepare()
        if not self.profile.full_speed:
            with (self.conf / "log4j.properties").open("a") as file:
                file.write("log4j.logger.org.apache.hadoop.hdfs.server.namenode.FSNamesystem.audit=INFO\n")
        sites.write_site(self.conf, "core", self._core_settings())
        self._write_hdfs_site({})
        self._write_hbase_site({})
        for side in ("server", "client"):
            sites.write_settings(self.conf / f"ssl-{side}.xml", self._tls_settings(side))

    def _start_hdfs(self) -> None:
        self._format(f"-Ddfs.ha.namenode.id={NAMENODES[0]}", self._name_folder(NAMENODES[0]))
        shutil.copytree(self.folder / "data" / NAMENODES[0], self.folder / "data" / NAMENODES[1])
        self._start_formatted_hdfs()
        self.hdfs.mkdir("/user")
        for user in (*USERS, "hive"):
            self.hdfs.mkdir(f"/user/{user}", owner=user)
        self.hdfs.mkdir("/hbase", owner="hbase")

    def _start_formatted_hdfs(self) -> None:
        self.processes.start("datanode", self._command(DATANODE, "1g"))
        self._start_namenodes(*NAMENODES)
        self.hdfs.set_active(NAMENODES[0], True)
        self.processes.wait_until("datanode", self.hdfs.ready)

    def _start_namenodes(self, *names: str) -> None:
        for name in names:
            flags = [f"-Ddfs.ha.namenode.id={name}", self._name_folder(name)]
            self.processes.start(name, self._command(NAMENODE, "512m", *flags))
        for name in names:
            self.processes.wait_until(name, partial(self._answers, name))

    def _answers(self, namenode: str) -> bool:
        """An open port is no proof: a killed process holds its own a little longer."""
        if not listening(self.port(f"{namenode}.rpc")):
            return False
        with suppress(JavaError):
            self.hdfs.is_active(namenode)
            return True
        return False

    def _name_folder(self, name: str) -> str:
        return f"-Ddfs.namenode.name.dir=file://{self.folder}/data/{name}"

    def _login(self, prefix: str, service: str, keytab_key: str = "keytab.file") -> dict[str, object]:
        return {
            f"{prefix}.kerberos.principal": f"{service}/_HOST@{REALM}",
            f"{prefix}.{keytab_key}": self.realm.keytab(service),
        }

    def _core_settings(self) -> dict[str, object]:
        groups = {"hdfs": "supergroup", "hbase": "hbase", "hive": "hive", "HTTP": "HTTP", "alice": "users", "bob": ""}
        return {
            **sites.core_settings(self.folder / "data", self.root_url),
            "hadoop.security.authentication": "kerberos",
            "hadoop.http.authentication.type": "kerberos",
            "hadoop.http.authentication.kerberos.principal": self.realm.principal("HTTP"),
            "hadoop.http.authentication.kerberos.keytab": self.realm.keytab("HTTP"),
            "hadoop.user.group.static.mapping.overrides": ";".join(map("=".join, groups.items())),
            "hadoop.security.group.mapping": "org.apache.hadoop.security.NullGroupsMapping",
            **{f"hadoop.proxyuser.{name}.{key}": "*" for name in ("hive", "HTTP") for key in ("hosts", "users")},
            "yarn.resourcemanager.principal": self.realm.principal("hive"),  # Hive asks for it, even with no YARN.
        }

    def _write_hdfs_site(self, overrides: Overrides) -> None:
        addresses = {
            f"dfs.namenode.{kind}-address.{NAME_SERVICE}.{node}": f"localhost:{self.port(f'{node}.{kind}')}"
            for node in NAMENODES
            for kind in ("rpc", "http", "https")
        }
        proxy = "org.apache.hadoop.hdfs.server.namenode.ha.ConfiguredFailoverProxyProvider"
        settings = {
            **sites.hdfs_settings(),
            "dfs.nameservices": NAME_SERVICE,
            f"dfs.ha.namenodes.{NAME_SERVICE}": ",".join(NAMENODES),
            **addresses,
            f"dfs.client.failover.proxy.provider.{NAME_SERVICE}": proxy,
            "dfs.client.failover.sleep.max.millis": 1000,
            "dfs.namenode.shared.edits.dir": f"file://{self.folder}/data/edits",
            "dfs.ha.standby.checkpoints": "false",
            **self._login("dfs.namenode", "hdfs"),
            **self._login("dfs.datanode", "hdfs"),
            **self._login("dfs.web.authentication", "HTTP", "kerberos.keytab"),
            "dfs.block.access.token.enable": "true",
            "ignore.secure.ports.for.testing": "true",
            "dfs.http.policy": "HTTP_AND_HTTPS",
            "dfs.datanode.https.address": "127.0.0.1:0",
        }
        sites.write_site(self.conf, "hdfs", {**settings, **overrides})

    def _write_hbase_site(self, overrides: Overrides) -> None:
        settings = {
            **sites.hbase_settings(self.folder / "data", self.ports, self.root_url),
            "hbase.security.authentication": "kerberos",
            **self._login("hbase.master", "hbase"),
            **self._login("hbase.regionserver", "hbase"),
            "hbase.superuser": "hdfs",
        }
        sites.write_site(self.conf, "hbase", {**settings, **overrides})

    def _tls_settings(self, side: str) -> dict[str, object]:
        stores = {"truststore": self.certificates.truststore}
        if side == "server":
            stores["keystore"] = self.certificates.keystore
        return {
            f"ssl.{side}.{store}.{key}": value
            for store, path in stores.items()
            for key, value in {
                "location": path,
                "password": PASSWORD,
                "keypassword": PASSWORD,
                "type": "pkcs12",
            }.items()
        }


def attach_or_start(profile: Profile) -> AbstractContextManager[SecuredCluster]:
    """The cluster that FORAGER_SECURED_TESTBED names, or else a new one that lasts as long as the context."""
    return SecuredCluster.attach_or_start(named_folder(VARIABLE), profile)
