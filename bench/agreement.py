"""Checks that programs gave the same result."""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from bench.timing import BenchError


class LineDigest(NamedTuple):
    """Equal for the same lines in any order."""

    lines: int
    checksum: int


def digest_lines(lines: Iterable[bytes]) -> LineDigest:
    count = checksum = 0
    for crc in map(zlib.crc32, lines):
        count += 1
        checksum += crc * crc
    return LineDigest(count, checksum)


def digest_folder(folder: Path) -> LineDigest:
    def lines() -> Iterable[bytes]:
        for path in folder.glob("[!._]*"):
            with path.open("rb") as file:
                yield from file

    return digest_lines(lines())


def agree(work: str, results: Mapping[str, object]) -> None:
    if len(set(results.values())) != 1:
        details = "".join(f"\n  {name}: {result}" for name, result in results.items())
        raise BenchError(f"The results of {work} disagree:{details}")
