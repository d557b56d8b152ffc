"""A realm of MIT Kerberos on loopback. Each principal has a keytab, and no password."""

import os
import secrets
import subprocess
from pathlib import Path

from testbed import install
from testbed.processes import Processes, listening

REALM = "FORAGER.TEST"
SERVICES = ("hdfs", "HTTP", "hbase", "hive")
USERS = ("alice", "bob")

_WEEK_SECONDS = 7 * 24 * 3600


def program(name: str) -> str:
    return str(install.conda("krb5", "krb5=1.22") / name)


def client_settings(port: int) -> str:
    """The text of a krb5.conf whose KDC is at `port`."""
    return f"""\
[libdefaults]
  default_realm = {REALM}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  rdns = false
  udp_preference_limit = 1
[realms]
  {REALM} = {{
    kdc = 127.0.0.1:{port}
  }}
"""


class Realm:
    """A name is a user, such as `alice`, or one of SERVICES, which stands for NAME/localhost."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = folder / "krb5.conf"
        self.log = folder / "kdc.log"

    @property
    def env(self) -> dict[str, str]:
        """What the KDC and its tools need."""
        return {"KRB5_CONFIG": str(self.config), "KRB5_KDC_PROFILE": str(self.folder / "kdc.conf")}

    def start(self, processes: Processes, port: int) -> None:
        """Makes the realm, with SERVICES and USERS. The variables of `processes` must include `env`."""
        self.folder.mkdir(parents=True)
        self.config.write_text(client_settings(port))
        (self.folder / "kdc.conf").write_text(self._kdc_settings(port))
        self._run("sbin/kdb5_util", "create", "-s", "-P", secrets.token_hex(16))
        for name in (*SERVICES, *USERS):
            self.add(name)
        processes.start("kdc", [program("sbin/krb5kdc"), "-n"])
        processes.wait_until("kdc", lambda: listening(port))

    def principal(self, name: str) -> str:
        return f"{name}/localhost@{REALM}" if name in SERVICES else f"{name}@{REALM}"

    def keytab(self, name: str) -> Path:
        return self.folder / f"{name.replace('/', '-')}.keytab"

    def add(self, name: str, *, lifetime: int = _WEEK_SECONDS) -> Path:
        """Adds a principal whose tickets last at most `lifetime` seconds. Returns its keytab."""
        limits = ["-maxlife", f"{lifetime}s", "-maxrenewlife", "7d"]
        self.admin("addprinc", "-randkey", *limits, self.principal(name))
        self.admin("ktadd", "-norandkey", "-k", str(self.keytab(name)), self.principal(name))
        return self.keytab(name)

    def ticket(self, name: str, *, lifetime: int = _WEEK_SECONDS, renewable: int = 0) -> str:
        """A new cache, for KRB5CCNAME, whose ticket lasts `lifetime` seconds and can be renewed for `renewable`."""
        cache = f"FILE:{self.folder}/ticket-{secrets.token_hex(4)}"
        self.log_in(name, cache, lifetime=lifetime, renewable=renewable)
        return cache

    def log_in(self, name: str, cache: str, *, lifetime: int = _WEEK_SECONDS, renewable: int = 0) -> None:
        times = ["-l", f"{lifetime}s", *(["-r", f"{renewable}s"] if renewable else [])]
        self._run("bin/kinit", "-c", cache, *times, "-k", "-t", str(self.keytab(name)), self.principal(name))

    def admin(self, *command: str) -> None:
        """Runs a command of kadmin, such as `cpw -randkey NAME`."""
        self._run("sbin/kadmin.local", *command)

    def _run(self, tool: str, *arguments: str) -> None:
        command = [program(tool), *arguments]
        done = subprocess.run(command, env={**os.environ, **self.env}, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(f"{tool} failed: {done.stderr}")

    def _kdc_settings(self, port: int) -> str:
        return f"""\
[kdcdefaults]
  kdc_listen = 127.0.0.1:{port}
  kdc_tcp_listen = 127.0.0.1:{port}
[realms]
  {REALM} = {{
    database_name = {self.folder}/principals
    key_stash_file = {self.folder}/stash
    max_life = 7d
    max_renewable_life = 7d
  }}
[logging]
  kdc = FILE:{self.log}
"""
