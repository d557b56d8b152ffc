"""The Java software that the testbed runs, and the command lines that start it."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from testbed import install

SOURCES = Path(__file__).parent / "java"

# For short runs that share the machine with others: no optimising compiler, no collector threads, no verifier.
QUICK = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:-PrintWarnings", "-Xverify:none")

_COMMON = ("-Djava.net.preferIPv4Stack=true", "-Dfile.encoding=UTF-8", "-Duser.timezone=UTC")
_OPENED = (
    "java.io java.net java.nio sun.nio.ch java.lang java.lang.invoke java.lang.reflect jdk.internal.ref java.util"
    " java.util.concurrent jdk.internal.misc sun.net.dns sun.net.util"
)
_MODULE_FLAGS = (
    "-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true",
    *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED.split()),
    "--add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
)


@dataclass(frozen=True)
class Stack:
    """Jars that work together and the JDK they need. Maven takes the first version named: order settles conflicts."""

    name: str
    jdk: int
    artifacts: tuple[str, ...]

    def jars(self) -> list[Path]:
        # hive-exec bundles old copies of other libraries, so it goes last.
        return sorted(install.jars(self.name, self.artifacts), key=lambda jar: jar.name.startswith("hive-exec"))

    def compile(self, *sources: Path) -> Path:
        """The folder of the classes of `sources`. Its name changes whenever they do."""

        def javac(folder: Path) -> None:
            options = ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-d", str(folder)]
            subprocess.run([install.jdk(self.jdk) / "javac", *options, "-cp", _join(self.jars()), *sources], check=True)

        return install.cached(sources[0].stem, (self, [source.read_bytes() for source in sources]), javac)

    def command(self, main: str, *, folders: Sequence[Path], flags: Sequence[str]) -> list[str]:
        """The command that runs the class `main`, with `folders` of settings or classes ahead of the jars."""
        modules = _MODULE_FLAGS if self.jdk > 8 else ()
        java = str(install.jdk(self.jdk) / "java")
        return [java, *_COMMON, *modules, *flags, "-cp", _join([*folders, *self.jars()]), main]


def _join(paths: Sequence[Path]) -> str:
    return os.pathsep.join(map(str, paths))


HBASE = Stack(
    "hbase",
    17,
    (
        "org.apache.hbase:hbase-server:2.6.4-hadoop3",
        "org.apache.hbase:hbase-compression-snappy:2.6.4-hadoop3",
        "org.apache.hbase:hbase-compression-zstd:2.6.4-hadoop3!",
        "com.github.luben:zstd-jni:1.5.7-28",
        "org.lz4:lz4-java:1.8.0",
        "org.apache.hbase:hbase-mapreduce:2.6.4!",
        "org.apache.hadoop:hadoop-mapreduce-client-jobclient:3.4.2",
        "org.apache.hadoop:hadoop-mapreduce-client-common:3.4.2",
    ),
)

HIVE = Stack(
    "hive",
    8,
    (
        "org.apache.hadoop:hadoop-client:3.3.6",
        "org.apache.hadoop:hadoop-common:3.3.6",
        "org.apache.hadoop:hadoop-auth:3.3.6",
        "org.apache.hadoop:hadoop-hdfs:3.3.6",
        "org.apache.hadoop:hadoop-yarn-api:3.3.6",
        "org.apache.hadoop:hadoop-yarn-common:3.3.6",
        "org.apache.hbase:hbase-mapreduce:2.5.13-hadoop3",
        "org.apache.hbase:hbase-server:2.5.13-hadoop3",
        "org.apache.hbase:hbase-client:2.5.13-hadoop3",
        "org.apache.hive:hive-cli:3.1.3",
        "org.apache.hive:hive-hbase-handler:3.1.3!",
        "org.lz4:lz4-java:1.8.0",
    ),
)

BEELINE_JARS = (
    "org.apache.hive:hive-beeline:3.1.3!",
    "org.apache.hive:hive-jdbc:3.1.3!",
    "net.sf.supercsv:super-csv:2.2.0",
)

# mongo-hadoop needs an interface that later Hives dropped.
MONGO_HIVE = Stack(
    "mongo-hive",
    8,
    (
        "org.mongodb:mongo-java-driver:3.12.14",
        "org.apache.hadoop:hadoop-client:2.7.2",
        "org.mongodb.mongo-hadoop:mongo-hadoop-hive:2.0.2",
        "org.apache.hive:hive-cli:1.2.1!",
    ),
)
