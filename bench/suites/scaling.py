"""A bulk load far larger than its memory: time should grow with the rows, and memory not at all."""

from collections.abc import Iterator

from bench.agreement import agree
from bench.datasets import PEOPLE
from bench.harness import Bench
from bench.tables import Table
from bench.timing import Timing
from testbed import generate

_FACTOR = 10


def run(bench: Bench) -> Iterator[Table]:
    results = Table("Bulk load with `--memory 512MB`", "HBase's HFiles hold as many cells as the input.")
    bench.people_table()  # Lets the servers' JVMs compile.
    small = _load(bench, bench.people_on_hdfs(bench.rows), bench.rows)
    results.add(f"{bench.rows:,} people", small, {})
    folder = _upload_many(bench)
    large = _load(bench, folder, bench.rows * _FACTOR)
    bench.hdfs.remove(folder)
    results.add(f"{bench.rows * _FACTOR:,} people", large, {"Times as long": f"{large.wall / small.wall:.1f}"})
    yield results


def _upload_many(bench: Bench) -> str:
    """Goes a part at a time, so that the data takes no room outside HDFS."""
    folder, part = bench.hdfs_folder("people"), bench.folder / "part.csv"
    for number in range(_FACTOR):
        generate.write(part, PEOPLE.lines, range(number * bench.rows, (number + 1) * bench.rows))
        bench.hdfs.put(f"{folder}/part-{number}.csv", part)
        part.unlink()
    return folder


def _load(bench: Bench, folder: str, rows: int) -> Timing:
    work = f"{rows:,} people"
    table = bench.hbase_table(PEOPLE, bench.rows)
    timing = bench.time(work, bench.bulk_load(table, PEOPLE, folder, "--memory", "512MB"))
    agree(work, {"cells in the files": rows * PEOPLE.cells, "cells in HBase": bench.judge.stored_cells(table)})
    bench.judge.drop(table)
    return timing
