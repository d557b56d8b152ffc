"""The corpus of the BSON specification, and dumps from the tests of mongo-tools and mongo-hadoop.

They are not part of the project. FORAGER_SAMPLES names the folder that holds `bson-corpus/` and `mongodump/`.
"""

import gzip
import json
import os
from pathlib import Path

import bson
import pytest
from bson import json_util
from documents import dump_table

from testbed.forager import ROOT, Forager

FOLDER = Path(os.environ.get("FORAGER_SAMPLES") or ROOT.parent / "shared/samples")
CORPUS = {path.stem: json.loads(path.read_text()) for path in sorted(FOLDER.glob("bson-corpus/*.json"))}
DUMPS = FOLDER / "mongodump"
LENIENT = bson.CodecOptions(datetime_conversion=bson.DatetimeConversion.DATETIME_MS)


def normal(value):
    """Extended JSON in either of its modes, in one form."""
    if isinstance(value, list):
        return [normal(item) for item in value]
    if isinstance(value, float):
        return repr(value)
    if not isinstance(value, dict):
        return value
    if list(value) in (["$numberInt"], ["$numberLong"]):
        return int(*value.values())
    if list(value) == ["$numberDouble"]:
        return repr(float(*value.values()))
    if list(value) == ["$date"] and isinstance(value["$date"], str):
        return {"$date": int(bson.DatetimeMS(json_util.loads(json.dumps(value))))}
    return {key: normal(item) for key, item in value.items()}


def read_whole(forager, file, documents):
    """Reads each document, whole, as a value inside another."""
    wrapped = [b"\x03v\0" + document + b"\0" for document in documents]
    file.write_bytes(b"".join((len(body) + 4).to_bytes(4, "little") + body for body in wrapped))
    return forager.run(
        f"DROP TABLE t; {dump_table('v STRING', file)} CREATE TABLE c AS SELECT * FROM t;DROP TABLE c; SELECT * FROM t",
        code=None,
    )


@pytest.mark.parametrize("name", [name for name, cases in CORPUS.items() if "valid" in cases])
def test_valid_cases_read_right(tmp_path, name):
    cases = CORPUS[name]["valid"]
    result = read_whole(
        Forager(tmp_path), tmp_path / "cases.bson", [bytes.fromhex(case["canonical_bson"]) for case in cases]
    )
    assert result.code == 0, result.stderr
    read = [normal(json.loads(line)) for line in result.stdout.split(b"\n")[:-1]]
    assert read == [normal(json.loads(case["canonical_extjson"])) for case in cases]


@pytest.mark.parametrize("name", [name for name, cases in CORPUS.items() if "decodeErrors" in cases])
def test_decode_errors_are_refused(tmp_path, name):
    for case in CORPUS[name]["decodeErrors"]:
        result = read_whole(Forager(tmp_path), tmp_path / "case.bson", [bytes.fromhex(case["bson"])])
        assert result.code == 1 and "case.bson" in result.stderr and "bug" not in result.stderr, case["description"]


def copy_by_inferred_definition(forager, source, *options):
    """The documents that are written back."""
    definition = forager.call("infer", source, "--table", "t", *options)
    assert definition.code == 0, definition.stderr
    forager.run(definition.stdout.decode() + "CREATE TABLE back LIKE t; INSERT INTO back SELECT * FROM t")
    return bson.decode_all(b"".join(file.read_bytes() for file in sorted(forager.warehouse.glob("back/*"))), LENIENT)


def comparable(value):
    """A null equals a missing field, and 1.2E+1 equals 12."""
    if isinstance(value, bson.Decimal128):
        return value.to_decimal()
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items() if item is not None}
    return [comparable(item) for item in value] if isinstance(value, list) else value


FILES = [path for path in sorted(DUMPS.rglob("*.bson*")) if path.stat().st_size]


@pytest.mark.parametrize("file", FILES, ids=lambda path: str(path.relative_to(DUMPS)))
def test_each_file_is_copied_whole(tmp_path, file):
    documents = bson.decode_all(
        gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes(), LENIENT
    )
    assert comparable(copy_by_inferred_definition(Forager(tmp_path), file)) == comparable(documents)


@pytest.mark.parametrize(
    "source, namespace, count",
    [
        ("mongo-tools/dump-w-oplog.archive", None, 25),
        ("mongo-tools/dump-w-oplog.archive", "oplog", 18),
        ("mongo-tools/test.bar.archive", None, 1),
        ("mongo-tools/oplogdump", None, 5),
        ("mongo-tools/prelude_test/prelude_gzip", None, 1),
        ("mongo-tools/specialcharacter", "db1.cafés", 1),
        ("mongo-tools/testdirs", "db1.c1", 100),
        ("mongo-hadoop/bookstore-dump", "bookstore.orders", 65),
    ],
)
def test_folders_and_archives(tmp_path, source, namespace, count):
    options = ["--namespace", namespace] if namespace else []
    assert len(copy_by_inferred_definition(Forager(tmp_path), DUMPS / source, *options)) == count


def test_the_buckets_of_a_time_series_are_not_taken_for_rows(tmp_path):
    result = Forager(tmp_path).call("infer", DUMPS / "mongo-tools/timeseries_tests/dump.archive")
    assert result.code == 1 and "is a time series" in result.stderr
