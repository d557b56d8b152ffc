"""Transactions of real Hive that are left open or aborted."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from testbed import install
from testbed.cluster import Cluster
from testbed.hive import Hive
from testbed.jvm import HIVE, QUICK, SOURCES, Stack
from testbed.metastore import Metastore
from testbed.service import Service

_JARS = Stack(
    "hive-streaming",
    8,
    (
        "org.apache.hive:hive-streaming:3.1.3!",
        "org.apache.hive:hive-exec:3.1.3!",
        "org.apache.hive:hive-standalone-metastore:3.1.3!",
        "org.apache.hadoop:hadoop-common:3.3.6!",
        "com.google.code.gson:gson:2.9.0",
    ),
)


def abort(hive: Hive, statement: str) -> None:
    """Runs a write up to its commit, and rolls it back. Its files stay."""
    classes = _JARS.compile(SOURCES / "Abort.java")

    def pack(folder: Path) -> None:
        with zipfile.ZipFile(folder / "abort.jar", "w") as jar:
            jar.write(classes / "Abort.class", "Abort.class")

    jar = install.cached("abort-jar", classes.name, pack) / "abort.jar"
    error = hive.fails(f"ADD JAR {jar}; SET hive.exec.post.hooks=Abort; {statement}")
    hive.run("SET hive.exec.post.hooks=")
    assert "aborted on purpose" in error, error


class Streaming:
    """Hive's streaming client, in a JVM of its own. It is connected to one table at a time."""

    def __init__(self, cluster: Cluster, metastore: Metastore) -> None:
        classes = _JARS.compile(SOURCES / "Streaming.java", SOURCES / "Service.java")
        client = [jar for jar in _JARS.jars() if jar.name.startswith("hive-streaming")]
        command = HIVE.command("Streaming", folders=[cluster.conf, classes, *client], flags=["-Xmx1g", *QUICK])
        self._service = Service.connect(cluster.processes, classes.name, command)
        self._uri = metastore.uri

    def open(self, database: str, table: str, *, batch: int) -> None:
        """`batch` transactions are opened at once, and share a file."""
        self._service.call("Streaming.open", self._uri, database, table, batch)

    def write(self, lines: Sequence[str], *, end: str = "commit") -> None:
        """One transaction, of fields between commas. `end` may also be "abort", or "" to leave it open."""
        self._service.call("Streaming.write", lines, end)

    def close(self) -> None:
        self._service.call("Streaming.close")

    def valid_write_ids(self, database: str, table: str) -> str:
        """The table's ValidReaderWriteIdList as of now, as Hive prints it."""
        return str(self._service.call("Streaming.validWriteIds", self._uri, f"{database}.{table}"))
