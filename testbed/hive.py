"""Hive 3.1 with its HBase handler. Its default file system is local disk; HDFS is reached by full URLs."""

import shutil
import subprocess
from pathlib import Path

from testbed import install
from testbed.jvm import BEELINE_JARS, HIVE, MONGO_HIVE, QUICK, SOURCES
from testbed.processes import Processes
from testbed.service import JavaError, Service
from testbed.sites import write_site

LOG_SETTINGS = """\
rootLogger.level=WARN
rootLogger.appenderRef.stderr.ref=stderr
appender.stderr.type=Console
appender.stderr.name=stderr
appender.stderr.target=SYSTEM_ERR
appender.stderr.layout.type=PatternLayout
appender.stderr.layout.pattern=%d{ABSOLUTE} %p %c{1}: %m%n
"""


class HiveError(Exception):
    """What Hive printed for a statement that failed."""


def split_rows(output: bytes) -> list[list[str]]:
    """Lines of tab-separated fields. Bytes that are not UTF-8 survive as surrogate escapes."""
    return [line.split("\t") for line in output.decode(errors="surrogateescape").split("\n")[:-1]]


def _configure(home: Path, metastore: str) -> Path:
    """Writes the settings of a Hive that keeps its files in `home`, and returns their folder."""
    conf = home / "conf"
    write_site(conf, "core", {"fs.defaultFS": "file:///", "hadoop.tmp.dir": home / "tmp"})
    settings = {
        "javax.jdo.option.ConnectionURL": f"jdbc:derby:{metastore};create=true",
        "datanucleus.schema.autoCreateAll": "true",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.warehouse.dir": f"file://{home}/warehouse",
        "hive.exec.scratchdir": f"file://{home}/scratch",
        "mapreduce.jobtracker.staging.root.dir": home / "staging",
        "hive.stats.autogather": "false",
        "hive.stats.column.autogather": "false",
        "hive.auto.convert.join": "false",  # A map join starts a JVM through Hadoop's scripts, which are not installed.
        "hive.exec.counters.pull.interval": 20,
        "hive.exec.dynamic.partition.mode": "nonstrict",
    }
    write_site(conf, "hive", settings)
    for name in ("log4j2.properties", "hive-log4j2.properties"):
        (conf / name).write_text(LOG_SETTINGS)
    return conf


def _flags(home: Path, zone: str) -> list[str]:
    return [f"-Duser.timezone={zone}", f"-Djava.io.tmpdir={home}", f"-Dderby.stream.error.file={home}/derby.log"]


def cli_command(cluster_folder: Path, home: Path) -> list[str]:
    """The command that starts Hive's own CLI at full speed, with its metastore and warehouse in `home`."""
    folders = [_configure(home, str(home / "metastore")), cluster_folder / "conf"]
    return HIVE.command("org.apache.hadoop.hive.cli.CliDriver", folders=folders, flags=["-Xmx4g", *_flags(home, "UTC")])


def run_with_mongo_hadoop(home: Path, script: str, zone: str = "UTC") -> list[list[str]]:
    """The rows that Hive 1.2 prints for a script. Each call starts it anew, with no tables."""
    flags = ["-Xmx2g", *QUICK, *_flags(home, zone)]
    folders = [_configure(home, "memory:metastore")]
    command = MONGO_HIVE.command("org.apache.hadoop.hive.cli.CliDriver", folders=folders, flags=flags)
    in_process = ["--hiveconf", "hive.exec.submit.local.task.via.child=false"]
    done = subprocess.run([*command, *in_process, "-S", "-e", script], cwd=home, capture_output=True)
    if done.returncode != 0:
        raise HiveError(done.stderr.decode(errors="replace")[-3000:])
    return split_rows(done.stdout)


def run_beeline(home: Path, script: str) -> bytes:
    """What beeline prints for a script. Each call starts it anew, with a HiveServer2 of its own inside."""
    (home / "script.sql").write_text(script)
    folders = [_configure(home, "memory:metastore"), *install.jars("beeline", BEELINE_JARS)]
    flags = ["-Xmx1g", *QUICK, *_flags(home, "UTC"), f"-Duser.home={home}"]
    command = HIVE.command("org.apache.hive.beeline.BeeLine", folders=folders, flags=flags)
    options = ["-u", "jdbc:hive2://", "--silent=true", "-f", "script.sql"]
    done = subprocess.run([*command, *options], cwd=home, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode != 0:
        raise HiveError(done.stderr.decode(errors="replace")[-3000:])
    return done.stdout


class Hive:
    """A session with its own settings and its own empty current database, in a JVM that sessions share."""

    def __init__(self, service: Service) -> None:
        self._service = service

    @staticmethod
    def connect(processes: Processes, cluster_folder: Path, zone: str) -> "Hive":
        classes = HIVE.compile(SOURCES / "HiveSession.java", SOURCES / "Service.java")
        name = f"{classes.name}-{zone.replace('/', '-')}"
        home = cluster_folder / name
        with install.locked(home.with_suffix(".lock")):
            if processes.pid(name) is None:
                shutil.rmtree(home, ignore_errors=True)
                _configure(home, "memory:metastore")
            folders = [home / "conf", cluster_folder / "conf", classes]
            flags = ["-Xmx3g", "-XX:ReservedCodeCacheSize=256m", *QUICK, *_flags(home, zone)]
            return Hive(Service.connect(processes, name, HIVE.command("HiveSession", folders=folders, flags=flags)))

    def run(self, script: str) -> bytes:
        """Runs statements as `hive -S -f` does, and returns what that prints. Stops with HiveError at a failure."""
        try:
            return bytes(self._service.call("HiveSession.run", script))
        except JavaError as error:
            raise HiveError(str(error)) from None

    def rows(self, script: str) -> list[list[str]]:
        return split_rows(self.run(script))

    def types(self, query: str) -> list[str]:
        """The types of a query's columns."""
        try:
            return str(self._service.call("HiveSession.types", query)).split("\n")
        except JavaError as error:
            raise HiveError(str(error)) from None

    def fails(self, script: str) -> str:
        """The error of a script that must fail."""
        try:
            output = self.run(script)
        except HiveError as error:
            return str(error)
        raise AssertionError(f"Hive ran the script and printed {output!r}")

    def reset(self) -> None:
        """Undoes every SET. Tables stay."""
        self._service.call("HiveSession.reset")

    def close(self) -> None:
        self._service.close()
