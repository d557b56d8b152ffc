"""Runs examples/bulk_load on made-up people: from CSV on HDFS to rows in HBase."""

import argparse
import secrets
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from testbed import people
from testbed.cluster import DEMO, Cluster, attach_or_start
from testbed.forager import ROOT, Forager
from testbed.judge import Judge

_REGIONS = 5
_SAMPLED_ROWS_A_REGION = 97


def _heading(text: str) -> None:
    print(f"\n== {text}", flush=True)


def _run_example(forager: Forager, name: str, **variables: object) -> tuple[list[str], float]:
    """Shows and runs a script. Returns the lines that it printed and the seconds that it took."""
    script = ROOT / "examples/bulk_load" / name
    options = [word for key, value in variables.items() for word in ("--hivevar", f"{key}={value}")]
    statements = "\n".join(line for line in script.read_text().splitlines() if not line.startswith("--"))
    print(f"{statements.strip()}\n\n$ forager -f {script.relative_to(ROOT)} {shlex.join(options)}", flush=True)
    start = time.monotonic()
    done = subprocess.run(forager.command("-f", script, *options), env=forager.env, stdout=subprocess.PIPE, text=True)
    seconds = time.monotonic() - start
    if done.returncode != 0:
        sys.exit(f"forager failed with exit code {done.returncode}")
    print(done.stdout, end="")
    return done.stdout.splitlines(), seconds


def _show_table(judge: Judge, table: str, rows: int) -> None:
    for key, cells in judge.rows(table, limit=3).items():
        print(key.decode(), *(f"{column.decode()}={value.decode()}" for column, value in cells.items()))
    found = judge.digest(table)
    print(f"... {found.rows:,} rows and {found.cells:,} cells in {len(judge.regions(table))} regions")
    if found.rows != rows:
        sys.exit(f"The file had {rows:,} rows")


def _demonstrate(cluster: Cluster, forager: Forager, rows: int, table: str, folder: str) -> None:
    _heading(f"1. Put {rows:,} made-up people on HDFS")
    csv = people.csv(rows)
    cluster.hdfs.put(f"{folder}/people.csv", csv)
    print(f"{cluster.hdfs.url(folder)}/people.csv, {csv.stat().st_size / 1e6:.0f} MB")

    _heading("2. Sample them to find split keys")
    rate = max(1, rows // _SAMPLED_ROWS_A_REGION // _REGIONS)
    keys, sampling = _run_example(forager, "1_sample.hql", people=folder, rate=rate)

    _heading("3. Create the HBase table and bulk-load it")
    _, loading = _run_example(forager, "2_load.hql", table=table, splitkeys=",".join(keys))

    _heading("4. Read it back with HBase's own Java client")
    _show_table(cluster.judge, table, rows)
    print(f"\nforager took {sampling:.1f} s to sample {rows:,} rows, and {loading:.1f} s to create and load the table.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m testbed.demo", description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    rows = parser.parse_args().rows
    table = f"people_{secrets.token_hex(3)}"
    with ExitStack() as cleanup:
        cluster = cleanup.enter_context(attach_or_start(DEMO))
        forager = Forager(Path(cleanup.enter_context(tempfile.TemporaryDirectory()))).on(cluster)
        _demonstrate(cluster, forager, rows, table, f"/tmp/{table}")
        cluster.judge.drop(table)
        cluster.hdfs.remove(f"/tmp/{table}")


if __name__ == "__main__":
    main()
