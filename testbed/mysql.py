"""MySQL on loopback, as old Metastores have it: in latin1, and changing without a word what it cannot store."""

import subprocess
from pathlib import Path

from testbed import install
from testbed.processes import Processes, listening
from testbed.sites import free_ports

_DATABASE = "metastore"


def _program(name: str) -> str:
    return str(install.conda("mysql", "mysql-server=8", "mysql-client=8") / "bin" / name)


def driver() -> list[Path]:
    """With a newer one the Metastore cannot make its tables."""
    return install.jars("mysql", ("mysql:mysql-connector-java:5.1.49!",))


class MySql:
    def __init__(self, port: int, processes: Processes) -> None:
        self._port = port
        self._processes = processes

    @staticmethod
    def start(folder: Path) -> "MySql":
        processes = Processes(folder, detached=False)  # The server moves to its data's folder.
        (port,) = free_ports(1)
        server = [_program("mysqld"), "--no-defaults", "--user=root", f"--datadir={folder}", "--skip-log-bin"]
        server += ["--performance-schema=0", "--innodb-flush-log-at-trx-commit=0", "--innodb-doublewrite=0"]
        subprocess.run([*server, "--initialize-insecure"], check=True, capture_output=True)
        place = [f"--port={port}", "--bind-address=127.0.0.1", "--socket=mysql.sock", "--mysqlx=0"]
        processes.start("mysql", [*server, *place, "--sql-mode=", "--character-set-server=latin1"])
        processes.wait_until("mysql", lambda: listening(port))
        mysql = MySql(port, processes)
        user = "CREATE USER hive IDENTIFIED BY 'hive'; GRANT ALL ON *.* TO hive"
        mysql.run(f"CREATE DATABASE {_DATABASE}; {user}", database="mysql")
        return mysql

    def stop(self) -> None:
        self._processes.stop_all()

    @property
    def settings(self) -> dict[str, object]:
        """Those of a Metastore that keeps its records here."""
        options = "useSSL=false&allowPublicKeyRetrieval=true&characterEncoding=UTF-8"
        return {
            "javax.jdo.option.ConnectionURL": f"jdbc:mysql://127.0.0.1:{self._port}/{_DATABASE}?{options}",
            "javax.jdo.option.ConnectionDriverName": "com.mysql.jdbc.Driver",
            "javax.jdo.option.ConnectionUserName": "hive",
            "javax.jdo.option.ConnectionPassword": "hive",
            "hive.hmshandler.retry.attempts": 1,
        }

    def run(self, sql: str, database: str = _DATABASE) -> str:
        login = ["--no-defaults", "--host=127.0.0.1", f"--port={self._port}", "--user=root"]
        done = subprocess.run([_program("mysql"), *login, "-N", database], input=sql, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return done.stdout
