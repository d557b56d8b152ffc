"""Hive Metastores on loopback, each with a database of its own in memory unless told otherwise."""

import secrets
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from testbed import install
from testbed.cluster import Cluster
from testbed.hive import LOG_SETTINGS, Hive
from testbed.jvm import HIVE, MONGO_HIVE, QUICK, SOURCES, Stack
from testbed.processes import Processes, listening
from testbed.sites import free_ports, write_site

_CLIENT_SETTINGS = ("hive.metastore.sasl.enabled", "hive.metastore.kerberos.principal", "hive.metastore.use.SSL")

TRANSACTIONS = {
    "hive.support.concurrency": "true",
    "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DbTxnManager",
}


def _hive_2(version: str) -> Stack:
    jars = (f"org.apache.hive:hive-metastore:{version}", f"org.apache.hive:hive-exec:{version}!")
    return Stack(f"metastore-{version}", 8, ("org.apache.hadoop:hadoop-client:2.7.2", *jars))


OLD_STACKS = {"1.2": MONGO_HIVE, "2.1": _hive_2("2.1.1"), "2.3": _hive_2("2.3.9")}


@dataclass(frozen=True)
class Server:
    """What to run. `main` is a class in testbed/java, and `folders` go ahead of the stack's jars."""

    stack: Stack = HIVE
    main: str = "Metastore"
    folders: Sequence[Path] = ()
    flags: Sequence[str] = ()


class Metastore:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.conf = home / "client"  # Holds the hive-site.xml that its users get.
        site = ElementTree.parse(home / "server/hive-site.xml").getroot()
        settings = {entry.findtext("name"): entry.findtext("value", "") for entry in site}
        self.port = int(settings["hive.metastore.port"])
        self.warehouse = settings["hive.metastore.warehouse.dir"]
        self.uri = f"thrift://localhost:{self.port}"

    @staticmethod
    def connect(processes: Processes, home: Path, settings: Mapping[str, object], server: Server) -> "Metastore":
        """The process named as `home` is, which is started, empty, if it does not run."""
        with install.locked(home.with_suffix(".lock")):
            if processes.pid(home.name) is None:
                _configure(home, settings)
                processes.start(home.name, _command(home, server))
            metastore = Metastore(home)
            processes.wait_until(home.name, lambda: listening(metastore.port))
        return metastore

    @staticmethod
    def of(cluster: Cluster) -> "Metastore":
        """The cluster's own Metastore 3.1. It has transactions, and compacts when told to, but never cleans up."""
        warehouse = cluster.hdfs.url(f"/user/hive/warehouse/{secrets.token_hex(4)}")
        settings = {**TRANSACTIONS, "hive.compactor.worker.threads": 1, "hive.metastore.warehouse.dir": warehouse}
        server = Server(folders=[cluster.conf])
        return Metastore.connect(cluster.processes, cluster.folder / "metastore", settings, server)

    @property
    def env(self) -> dict[str, str]:
        """The variables that point forager at it."""
        return {"HIVE_CONF_DIR": str(self.conf)}

    def hive(self, cluster: Cluster, *, transactions: bool = False) -> "MetastoreHive":
        """A session of the cluster's Hive 3.1 that uses this Metastore."""
        settings = {"hive.metastore.uris": self.uri, "hive.metastore.warehouse.dir": self.warehouse}
        return MetastoreHive(cluster.hive(), {**settings, **(TRANSACTIONS if transactions else {})})


class MetastoreHive(Hive):
    """A session whose current database, `database`, is a new one in a Metastore."""

    def __init__(self, session: Hive, settings: Mapping[str, str]) -> None:
        super().__init__(session._service)
        self.database = f"hive_{secrets.token_hex(4)}"
        self._prelude = "".join(f"SET {name}={value};\n" for name, value in settings.items())
        self.run(f"{self._prelude}CREATE DATABASE {self.database};\nUSE {self.database}")

    def reset(self) -> None:
        super().reset()
        self.run(f"{self._prelude}USE {self.database}")


def _configure(home: Path, settings: Mapping[str, object]) -> None:
    shutil.rmtree(home, ignore_errors=True)
    (port,) = free_ports(1)
    defaults = {
        "hive.metastore.port": port,
        "hive.metastore.warehouse.dir": f"file://{home}/warehouse",
        "javax.jdo.option.ConnectionURL": "jdbc:derby:memory:metastore;create=true",
        "datanucleus.schema.autoCreateAll": "true",
        "hive.metastore.schema.verification": "false",
        "hadoop.tmp.dir": home / "tmp",
        "mapreduce.jobtracker.staging.root.dir": home / "staging",
        "hive.exec.scratchdir": f"file://{home}/scratch",
    }
    write_site(home / "server", "hive", {**defaults, **settings})
    (home / "server/log4j2.properties").write_text(LOG_SETTINGS)
    shared = {name: value for name, value in settings.items() if name in _CLIENT_SETTINGS}
    write_site(home / "client", "hive", {"hive.metastore.uris": f"thrift://localhost:{port}", **shared})


def _command(home: Path, server: Server) -> list[str]:
    classes = server.stack.compile(*(SOURCES / f"{name}.java" for name in dict.fromkeys([server.main, "Metastore"])))
    flags = ["-Xmx2g", *QUICK, f"-Djava.io.tmpdir={home}", f"-Dderby.stream.error.file={home}/derby.log", *server.flags]
    return server.stack.command(server.main, folders=[home / "server", *server.folders, classes], flags=flags)
