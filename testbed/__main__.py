"""Manages a long-lived cluster, in the folder that FORAGER_TESTBED names or else in the cache."""

import argparse
import shlex
import sys
from dataclasses import replace
from pathlib import Path

from testbed import httpfs, install, kerberos, mongodb, secured
from testbed.cluster import BENCH, TESTS, Cluster, named_folder
from testbed.hive import HiveError
from testbed.jvm import HBASE, HIVE, MONGO_HIVE


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m testbed", description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    up = verbs.add_parser("up", help="start the cluster unless it runs, and print its variables")
    up.add_argument("--full-speed", action="store_true", help="size it for benchmarks")
    up.add_argument("--lease", type=int, metavar="SECONDS", help="the scanner lease")
    verbs.add_parser("install", help="only fetch the servers, which otherwise happens on first use")
    down = verbs.add_parser("down", help="stop the cluster and delete its data")
    env = verbs.add_parser("env", help="print the variables that point tests and forager at the cluster")
    hive = verbs.add_parser("hive", help="run statements in real Hive, in a new database")
    hive.add_argument("script", nargs="?", help="the statements; by default, standard input")
    hive.add_argument("--zone", default="UTC", help="the time zone of Hive's machine")
    scan = verbs.add_parser("scan", help="print a table's cells as the Java client sees them")
    scan.add_argument("table")
    for verb in (up, down, env, hive, scan):
        verb.add_argument("--secured", action="store_true", help=f"the one with Kerberos, in {secured.VARIABLE}")
    parser.set_defaults(secured=False)
    return parser


def _up(kind: type[Cluster], folder: Path, options: argparse.Namespace) -> Cluster:
    if (folder / "cluster.json").exists():
        if (old := kind(folder)).running:
            return old
        old.destroy()
    if any(folder.glob("*")):
        raise RuntimeError(f"{folder} holds other files, which `down` would delete: name an empty or new folder")
    profile = BENCH if options.full_speed else TESTS
    profile = replace(profile, scanner_lease_seconds=options.lease or profile.scanner_lease_seconds)
    return kind.start(folder, profile, detached=True)


def _install() -> None:
    for stack in (HBASE, HIVE, MONGO_HIVE):
        install.jdk(stack.jdk)
        stack.jars()
    mongodb.program("mongod")
    install.jars("httpfs", httpfs.JARS)
    kerberos.program("sbin/krb5kdc")


def _print_env(variable: str, cluster: Cluster) -> None:
    for name, value in {variable: str(cluster.folder), **cluster.env}.items():
        print(f"export {name}={shlex.quote(value)}")


def main() -> None:
    options = _parser().parse_args()
    kind, variable = (secured.SecuredCluster, secured.VARIABLE) if options.secured else (Cluster, "FORAGER_TESTBED")
    folder = named_folder(variable) or install.CACHE / ("secured" if options.secured else "cluster")
    match options.verb:
        case "up":
            _print_env(variable, _up(kind, folder, options))
        case "install":
            _install()
        case "down":
            kind(folder).destroy()
        case "env":
            _print_env(variable, kind(folder))
        case "hive":
            sys.stdout.buffer.write(kind(folder).hive(options.zone).run(options.script or sys.stdin.read()))
        case "scan":
            for cell in kind(folder).judge.scan(options.table):
                print(*cell, sep="\t")


if __name__ == "__main__":
    try:
        main()
    except (RuntimeError, HiveError) as error:
        sys.exit(str(error))
