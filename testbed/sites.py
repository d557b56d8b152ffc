"""The settings of a cluster, as the *-site.xml files that its servers and clients read."""

import random
import socket
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

_LOG_SETTINGS = """\
log4j.rootLogger=WARN,stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.PatternLayout
log4j.appender.stderr.layout.ConversionPattern=%d{ABSOLUTE} %p %c{1}: %m%n
"""


def free_ports(count: int, but: Collection[int] = ()) -> list[int]:
    """Below the range from which the kernel serves outgoing connections."""
    free: list[int] = []
    candidates = [port for port in random.SystemRandom().sample(range(20000, 32000), 1000) if port not in but]
    while len(free) < count:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", candidates.pop()))
            except OSError:
                continue
            free.append(probe.getsockname()[1])
    return free


@dataclass(frozen=True)
class Ports:
    namenode: int
    webhdfs: int
    zookeeper: int
    master: int
    region_servers: list[int]

    @property
    def all(self) -> list[int]:
        return [self.namenode, self.webhdfs, self.zookeeper, self.master, *self.region_servers]

    @staticmethod
    def choose(region_servers: int) -> "Ports":
        free = free_ports(4 + region_servers)
        return Ports(free[0], free[1], free[2], free[3], free[4:])


def write_site(folder: Path, name: str, settings: Mapping[str, object]) -> None:
    """Writes `folder`/`name`-site.xml."""
    write_settings(folder / f"{name}-site.xml", settings)


def write_settings(file: Path, settings: Mapping[str, object]) -> None:
    properties = "".join(
        f"  <property><name>{key}</name><value>{escape(str(value))}</value></property>\n"
        for key, value in settings.items()
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"<configuration>\n{properties}</configuration>\n")


def write_cluster_sites(conf: Path, data: Path, ports: Ports) -> None:
    hdfs = f"hdfs://127.0.0.1:{ports.namenode}"
    addresses = {
        "dfs.namenode.rpc-address": f"127.0.0.1:{ports.namenode}",
        "dfs.namenode.http-address": f"127.0.0.1:{ports.webhdfs}",
    }
    write_site(conf, "core", core_settings(data, hdfs))
    write_site(conf, "hdfs", {**addresses, **hdfs_settings()})
    write_site(conf, "hbase", hbase_settings(data, ports, hdfs))
    (conf / "log4j.properties").write_text(_LOG_SETTINGS)
    for page in ("hdfs", "datanode", "static"):  # The jars lack the status pages; empty folders will do.
        (conf / "webapps" / page).mkdir(parents=True)


def core_settings(data: Path, hdfs: str) -> dict[str, object]:
    return {"fs.defaultFS": hdfs, "hadoop.tmp.dir": data / "hadoop"}


def hbase_settings(data: Path, ports: Ports, hdfs: str) -> dict[str, object]:
    return {"hbase.rootdir": f"{hdfs}/hbase", **_zookeeper(data, ports), **_hbase(data, ports)}


def hdfs_settings() -> dict[str, object]:
    """All but the NameNodes' addresses."""
    return {
        "dfs.replication": 1,
        "dfs.datanode.hostname": "localhost",
        "dfs.datanode.address": "127.0.0.1:0",
        "dfs.datanode.http.address": "127.0.0.1:0",
        "dfs.datanode.ipc.address": "127.0.0.1:0",
        "dfs.namenode.safemode.extension": 0,
        "dfs.namenode.redundancy.considerLoad": "false",
        "dfs.heartbeat.interval": 1,
        # Closing a file otherwise sleeps 400 ms whenever it outruns the DataNode's report.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 5,
        "dfs.client.block.write.locateFollowingBlock.retries": 14,
    }


def _zookeeper(data: Path, ports: Ports) -> dict[str, object]:
    return {
        "hbase.zookeeper.quorum": "localhost",
        "hbase.zookeeper.property.clientPort": ports.zookeeper,
        "hbase.zookeeper.property.clientPortAddress": "127.0.0.1",
        "hbase.zookeeper.property.dataDir": data / "zookeeper",
        "hbase.zookeeper.property.admin.enableServer": "false",
        "hbase.zookeeper.property.forceSync": "no",
    }


def _hbase(data: Path, ports: Ports) -> dict[str, object]:
    return {
        "hbase.cluster.distributed": "true",
        "hbase.tmp.dir": data / "hbase",
        "hbase.master.port": ports.master,
        "hbase.master.ipc.address": "127.0.0.1",
        "hbase.master.hostname": "localhost",
        "hbase.master.info.port": -1,
        "hbase.regionserver.ipc.address": "127.0.0.1",
        "hbase.unsafe.regionserver.hostname": "localhost",
        "hbase.regionserver.info.port": -1,
        "hbase.wal.provider": "filesystem",
        # The default Snappy and zstd codecs need Hadoop's native library.
        "hbase.io.compress.snappy.codec": "org.apache.hadoop.hbase.io.compress.xerial.SnappyCodec",
        "hbase.io.compress.zstd.codec": "org.apache.hadoop.hbase.io.compress.zstd.ZstdCodec",
        # Regions move only when told to.
        "hbase.balancer.period": 2**31 - 1,
        # Pauses that suit a large cluster only slow a small one.
        "hbase.master.wait.on.regionservers.mintostart": len(ports.region_servers),
        "hbase.master.wait.on.regionservers.timeout": 100,
        "hbase.master.wait.on.regionservers.interval": 100,
        "hbase.procedure.remote.dispatcher.delay.msec": 5,
        "hbase.assignment.dispatch.wait.msec": 5,
        "hbase.lease.recovery.first.timeout": 1000,
        "hbase.regionserver.msginterval": 1000,
        "hbase.server.thread.wakefrequency": 1000,
        "hbase.regionserver.compaction.check.period": 10000,
        "hbase.regionserver.flush.check.period": 10000,
        "hbase.hfile.compaction.discharger.interval": 2000,
    }
