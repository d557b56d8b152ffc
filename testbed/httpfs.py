"""HttpFS under Kerberos, in front of a secured cluster."""

import secrets

from testbed import install
from testbed.jvm import HBASE, QUICK
from testbed.processes import listening
from testbed.secured import SecuredCluster
from testbed.sites import free_ports, write_site

JARS = ("org.apache.hadoop:hadoop-hdfs-httpfs:3.4.2!", "com.googlecode.json-simple:json-simple:1.1.1!")
_MAIN = "org.apache.hadoop.fs.http.server.HttpFSServerWebServer"


def start(cluster: SecuredCluster) -> str:
    """Starts the cluster's process `httpfs`, and returns its HOST:PORT."""
    home = cluster.folder / "httpfs"
    (port,) = free_ports(1)
    login = {"principal": cluster.realm.principal("HTTP"), "keytab": cluster.realm.keytab("HTTP")}
    settings: dict[str, object] = {
        "httpfs.http.hostname": "localhost",
        "httpfs.http.port": port,
        "httpfs.hadoop.config.dir": cluster.conf,
    }
    for prefix in ("httpfs.authentication", "httpfs.hadoop.authentication", "hadoop.http.authentication"):
        settings[f"{prefix}.type"] = "kerberos"
        settings |= {f"{prefix}.kerberos.{key}": value for key, value in login.items()}
    write_site(home, "httpfs", settings)
    (home / "httpfs-signature.secret").write_text(secrets.token_hex(16))
    flags = ["-Xmx512m", *QUICK, f"-Djava.io.tmpdir={home}"]
    flags += [f"-Dhttpfs.{name}.dir={home}" for name in ("home", "config", "log", "temp")]
    folders = [home, *install.jars("httpfs", JARS), cluster.conf]
    cluster.processes.start("httpfs", HBASE.command(_MAIN, folders=folders, flags=flags))
    cluster.processes.wait_until("httpfs", lambda: listening(port))
    return f"localhost:{port}"
