"""Runs clang-tidy on the files given, but for those that passed before with the same text, headers and checks."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAIN = Path(sys.prefix)
PASSED = Path(os.environ["FORAGER_CACHE"]) / "tidy" / TOOLCHAIN.name
PRECOMPILED = ROOT / "build/tidy.pch"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def common_flags() -> list[str]:
    """The macros and include paths of the program and of its tests, so that one precompiled header serves all."""
    database = json.loads((ROOT / "build/compile_commands.json").read_text())
    command = shlex.split(next(entry["command"] for entry in database if entry["file"].endswith("cli/main.cc")))
    sysroot = output_of(command[0], "-print-sysroot").strip()
    target = output_of(command[0], "-dumpmachine").strip()
    return [*command[1 : command.index("-o")], f"-I{ROOT}/tests", f"--sysroot={sysroot}", f"--target={target}"]


def fingerprint(flags: list[str], file: Path) -> str:
    """A hash of the checks, the source and the project's headers that it includes."""
    rule = output_of(TOOLCHAIN / "bin/clang", *flags, "-include-pch", PRECOMPILED, "-MM", file)
    inputs = [ROOT / ".clang-tidy", *(Path(name) for name in rule.split()[1:] if name.endswith((".h", ".cc")))]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in inputs)).hexdigest()


def check(flags: list[str], file: Path) -> bool:
    record = PASSED / fingerprint(flags, file)
    if record.exists():
        return True
    tidy = [str(TOOLCHAIN / "bin/clang-tidy"), "--quiet", str(file), "--", *flags, "-include-pch", str(PRECOMPILED)]
    result = subprocess.run(tidy, check=False, capture_output=True, text=True)
    if result.returncode == 0:
        record.touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    flags = common_flags()
    header = ["-c", "-xc++-header", "-fpch-instantiate-templates", str(ROOT / "cmake/precompiled.h")]
    output_of(TOOLCHAIN / "bin/clang", *flags, *header, "-o", PRECOMPILED)
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(partial(check, flags), (file.resolve() for file in arguments.files)))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
