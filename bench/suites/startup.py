"""What a process costs before it does any work."""

from collections.abc import Iterator

from bench.agreement import agree
from bench.harness import Bench
from bench.tables import Table


def run(bench: Bench) -> Iterator[Table]:
    query = "select 1"
    bench.prepare(bench.peers.hive(query))  # The first start creates the metastore.
    timings = {
        "forager": bench.time("forager", bench.forager(query), runs=21),
        "Hive 3.1": bench.time("Hive", bench.peers.hive(query)),
    }
    agree(query, {"expected": b"1\n", **{program: timing.stdout for program, timing in timings.items()}})
    table = Table("Start-up", "forager's figures are those of the median of 21 runs.")
    table.compare(f"`{query}`", timings)
    yield table
