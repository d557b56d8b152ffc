"""Job files, beside the same work in SQL."""

import json
import shutil
from collections.abc import Iterator

from bench.agreement import agree, digest_folder
from bench.datasets import PEOPLE
from bench.harness import Bench, local_url
from bench.tables import Table
from testbed import people

type Json = dict[str, object]

_BITSAIL = "com.bytedance.bitsail.connector."
_ROUNDS = 5


def run(bench: Bench) -> Iterator[Table]:
    results = Table(
        "Job files", f"The median of {_ROUNDS} runs, taken in turns. The jobs give the same cells or lines as SQL."
    )
    _load(bench, results, "puts", 1000, bulk=False)
    _load(bench, results, "puts", bench.rows // 40, bulk=False)
    _load(bench, results, "bulk load", bench.rows // 2, bulk=True)
    _load(bench, results, "bulk load with `md5` keys", bench.rows // 2, bulk=True, hashed=True)
    _export(bench, results, bench.rows // 5)
    _fake(bench, results, bench.rows // 2)
    yield results


def _command(bench: Bench, job: Json) -> list[str]:
    file = bench.folder / f"{bench.name('job')}.json"
    file.write_text(json.dumps({"job": job}))
    return bench.job(file)


def _bitsail_writer(table: str, types: dict[str, str], key: str, bulk: bool) -> Json:
    return {
        "class": _BITSAIL + "hbase.sink.HBaseOutputFormat",
        "table": table,
        "hbase_conf": {},
        "columns": [{"name": f"f:{name}", "type": kind} for name, kind in types.items()],
        "row_key_column": key,
        "bulk_load": bulk,
    }


def _bitsail_load(table: str, rows: int, bulk: bool, hashed: bool) -> Json:
    reader = {
        "class": _BITSAIL + "localfilesystem.source.LocalFileSystemSource",
        "file_path": str(people.csv(rows)),
        "columns": [{"name": name, "type": "string"} for name in PEOPLE.columns],
    }
    key = f"md5($(f:{PEOPLE.key}))" if hashed else f"$(f:{PEOPLE.key})"
    return {"reader": reader, "writer": _bitsail_writer(table, dict.fromkeys(PEOPLE.columns, "string"), key, bulk)}


def _datax(reader: str, source: Json, writer: str, target: Json) -> Json:
    return {
        "content": [{"reader": {"name": reader, "parameter": source}, "writer": {"name": writer, "parameter": target}}]
    }


def _datax_load(table: str, rows: int, bulk: bool) -> Json:
    fields = {name: {"index": index, "type": "string"} for index, name in enumerate(PEOPLE.columns)}
    target: Json = {
        "hbaseConfig": {},
        "table": table,
        "rowkeyColumn": [fields[PEOPLE.key]],
        "column": [{"name": f"f:{name}", **fields[name]} for name in PEOPLE.hbase_order[1:]],
        "bulk_load": bulk,
    }
    return _datax(
        "txtfilereader", {"path": str(people.csv(rows)), "column": [*fields.values()]}, "hbase11xwriter", target
    )


def _hashed_table(bench: Bench) -> str:
    return bench.split_table(PEOPLE, list("123456789abcdef"))


def _load(bench: Bench, results: Table, work: str, rows: int, *, bulk: bool, hashed: bool = False) -> None:
    work = f"{work}, {rows:,} people"
    source = bench.text_table(PEOPLE, local_url(PEOPLE.lines, rows))
    selection = ", ".join([f"md5({PEOPLE.key})" if hashed else PEOPLE.key, *PEOPLE.hbase_order[1:]])
    query = f"SELECT {'/*+USE_BULKLOAD*/' if bulk else ''} {selection} FROM {source}"
    forms = ("SQL", "BitSail") if hashed else ("SQL", "BitSail", "DataX")
    tables = {form: _hashed_table(bench) if hashed else bench.hbase_table(PEOPLE, rows) for form in forms}
    commands = {
        "SQL": bench.forager(f"INSERT INTO {tables['SQL']} {query}"),
        "BitSail": _command(bench, _bitsail_load(tables["BitSail"], rows, bulk, hashed)),
    }
    if not hashed:
        commands["DataX"] = _command(bench, _datax_load(tables["DataX"], rows, bulk))
    timings = bench.time_in_turns(work, commands, _ROUNDS)
    digests = {form: bench.judge.digest(table) for form, table in tables.items()}
    for table in tables.values():
        bench.judge.drop(table)
    agree(work, digests)
    agree(work, {"in the file": rows, "in HBase": digests["SQL"].rows})
    results.compare(work, timings)


def _export(bench: Bench, results: Table, rows: int) -> None:
    work, folder, table = f"HBase to text, {rows:,} people", bench.folder / "export", bench.loaded_table(PEOPLE, rows)
    names = ["rowkey", *(f"f:{name}" for name in PEOPLE.hbase_order[1:])]
    source: Json = {"hbaseConfig": {}, "table": table, "mode": "normal"}
    source["column"] = [{"name": name, "type": "string"} for name in names]
    target: Json = {"path": f"{folder}/DataX", "fileName": "people", "writeMode": "truncate", "fieldDelimiter": "\x01"}
    commands = {
        "SQL": bench.forager(f"INSERT OVERWRITE LOCAL DIRECTORY '{folder}/SQL' SELECT * FROM {table}"),
        "DataX": _command(bench, _datax("hbase11xreader", source, "txtfilewriter", target)),
    }
    bench.prepare(commands["SQL"])  # Lets the server's JVM compile.
    timings = bench.time_in_turns(work, commands, _ROUNDS)
    agree(work, {form: digest_folder(folder / form) for form in commands})
    shutil.rmtree(folder)
    results.compare(work, timings)


def _fake(bench: Bench, results: Table, rows: int) -> None:
    work, table = f"bulk load from the fake source, {rows:,} x 5 values", _hashed_table(bench)
    types = {"id": "long", "name": "string", "n": "int", "price": "double", "seen": "timestamp"}
    reader = {
        "class": _BITSAIL + "fake.source.FakeSource",
        "total_count": rows,
        "unique_fields": "id",
        "columns": [{"name": name, "type": kind} for name, kind in types.items()],
    }
    job: Json = {"reader": reader, "writer": _bitsail_writer(table, types, "md5($(f:id))", bulk=True)}
    timing = bench.time(work, _command(bench, job))
    agree(work, {"made": rows * (len(types) - 1), "in HBase": bench.judge.stored_cells(table)})
    results.add(work, timing, {"Program": "BitSail"})
