"""Runs clang-tidy on the files given, but for those that passed before with the same text, headers and checks."""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAIN = Path(sys.prefix)
PASSED = Path(os.environ["FORAGER_CACHE"]) / "tidy" / TOOLCHAIN.name


def fingerprint(command: list[str]) -> str:
    """A hash of the checks, the source and the project's headers that it includes."""
    flags = command[: command.index("-o")]
    rule = subprocess.run([*flags, "-MM", command[-1]], check=True, capture_output=True, text=True).stdout
    inputs = [
        ROOT / ".clang-tidy",
        *(Path(name) for name in rule.split()[1:] if name != "\\"),
    ]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in inputs)).hexdigest()


def check(command: list[str]) -> bool:
    record = PASSED / fingerprint(command)
    if record.exists():
        return True
    sysroot = subprocess.run([command[0], "-print-sysroot"], check=True, capture_output=True, text=True).stdout
    tidy = [str(TOOLCHAIN / "bin/clang-tidy"), "-p", str(ROOT / "build"), "--quiet"]
    tidy += [f"--extra-arg=--sysroot={sysroot.strip()}", command[-1]]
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
    database = json.loads((ROOT / "build/compile_commands.json").read_text())
    commands = {Path(entry["file"]): shlex.split(entry["command"]) for entry in database}
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = list(pool.map(check, (commands[file.resolve()] for file in arguments.files)))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
