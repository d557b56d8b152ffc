"""Typical calls of each family of functions, beside a bare scan of the columns that they read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from bench.agreement import agree, digest_lines
from bench.datasets import text_table
from bench.harness import Bench, local_url
from bench.tables import Table, seconds
from bench.timing import Timing
from testbed import people
from testbed.generate import Batch, Column, choices, join

_SHOPS = 1000
_TAGS = 4
_JUDGED_ROWS = 2000
_END = "end of an answer"

_WRITTEN = "id BIGINT, shop INT, who STRING, address STRING, phone STRING, token STRING, epoch BIGINT, logged STRING,"
_WRITTEN += " price STRING, labels STRING"
_COLUMNS = {
    **{name: name for name in ("id", "shop", "who", "address", "phone", "epoch", "logged", "price", "labels")},
    "email": "concat(token, '@Example.org')",
    "placed": "CAST(logged AS TIMESTAMP)",
    "amount": "CAST(price AS DECIMAL(10,2))",
    "score": "CAST(price AS DOUBLE) + 1",
    "tags": "split(labels, '/')",
    "url": "concat('https://shop', shop, '.example.org/item/', id, '?from=search&token=', token, '#top')",
    "body": """concat('{"id":', id, ',"user":{"name":"', who, '","tel":"', phone, '"},"paid":[', price, ',0]}')""",
    "xml": """concat('<order no="', id, '"><name>', who, '</name><paid>', price, '</paid></order>')""",
}


def visits(batch: Batch) -> Column:
    epoch = batch.integers(1_600_000_000, 1_730_000_000)
    return join(
        batch.distinct(10**9),
        batch.distinct(_SHOPS),
        batch.pick(people.NAMES),
        join(batch.pick(people.STREETS), batch.integers(1, 1000), "号"),
        batch.integers(13 * 10**9, 20 * 10**9),
        batch.hex(9),
        epoch,
        epoch.cast(pa.timestamp("s")),
        join(batch.integers(0, 10_000), batch.pick(choices(f".{cents:02}" for cents in range(100)))),
        join(*(batch.hex(3) for _ in range(_TAGS)), by="/"),
        by=",",
    )


class _Work(NamedTuple):
    """No call gives NULL, so the count of its results is known."""

    call: str
    query: str = "SELECT {call} AS r FROM {table}"
    results_per_row: int = 1
    groups: int = 0

    def on(self, table: str) -> str:
        return self.query.format(call=self.call, table=table)

    def columns(self) -> tuple[str, ...]:
        words = re.findall(r"\w+", re.sub(r"'[^']*'", "", self.on("")))
        return tuple(name for name in _COLUMNS if name in words)


def _each(*calls: str) -> list[_Work]:
    return [_Work(call) for call in calls]


def _grouped(*calls: str) -> list[_Work]:
    return [_Work(call, "SELECT {call} AS r FROM {table} GROUP BY shop", 0, _SHOPS) for call in calls]


def _lateral(call: str, names: str = "r", results_per_row: int = 1) -> _Work:
    return _Work(call, f"SELECT r FROM {{table}} LATERAL VIEW {{call}} v AS {names}", results_per_row)


_FAMILIES = {
    "Text": _each(
        "upper(trim(email))",
        "substr(address, 4, 5)",
        "concat_ws('-', who, phone)",
        "lpad(id, 12, '0')",
        "instr(address, '路')",
        "replace(logged, '-', '')",
    ),
    "Regular expressions": _each(
        "phone RLIKE '^1[3-9][0-9]{9}$'",
        "regexp_extract(url, 'token=([0-9a-f]+)', 1)",
        "regexp_replace(address, '[0-9]+', '#')",
        "split(labels, '/')",
    ),
    "JSON": _each("get_json_object(body, '$.user.name')", "get_json_object(body, '$.paid[0]')"),
    "URL": _each("parse_url(url, 'HOST')", "parse_url(url, 'QUERY', 'token')"),
    "XPath": _each("xpath_string(xml, '/order/name')", "xpath_double(xml, '//paid')"),
    "Hashes": _each("md5(phone)", "sha2(email, 256)", "crc32(url)", "hash(id, who)"),
    "Masks": _each("mask(email)", "mask_show_last_n(phone, 4)", "mask_hash(phone)"),
    "Dates": _each(
        "to_date(logged)",
        "datediff('2025-01-01', logged)",
        "weekofyear(placed)",
        "add_months(placed, -1)",
        "from_utc_timestamp(placed, 'Asia/Shanghai')",
        "placed + INTERVAL 1 MONTH",
    ),
    "Date patterns": _each("from_unixtime(epoch)", "unix_timestamp(logged)", "date_format(logged, 'yyyy年MM月dd日')"),
    "Maths": _each("id * 3 + shop", "pmod(id, 16)", "round(score / 7, 2)", "floor(ln(score) * sqrt(score))"),
    "Decimals": _each("amount * 1.06 + 5", "amount / 7", "round(amount, 1)"),
    "Casts": _each(
        "CAST(phone AS BIGINT)",
        "CAST(price AS DECIMAL(10,2))",
        "CAST(score AS STRING)",
        "CAST(amount AS DOUBLE)",
        "CAST(logged AS TIMESTAMP)",
    ),
    "Conditionals": _each(
        "CASE WHEN score < 100 THEN 'low' WHEN score < 5000 THEN 'middle' ELSE 'high' END",
        "coalesce(nullif(shop, 7), 0)",
        "shop IN (1, 20, 300)",
    ),
    "Collections": _each(
        "array_contains(tags, 'abc')",
        "sort_array(tags)",
        "named_struct('a', id, 'b', who)",
        "str_to_map(url, '&', '=')['token']",
    ),
    "Aggregates": _grouped(
        "sum(amount)",
        "count(DISTINCT who)",
        "round(stddev(score), 3)",
        "size(collect_set(who))",
        "percentile(epoch, 0.5)",
    ),
    "Windows": _each(
        "row_number() OVER (PARTITION BY shop ORDER BY id)",
        "sum(amount) OVER (PARTITION BY shop ORDER BY id)",
        "lag(epoch, 1, 0) OVER (PARTITION BY shop ORDER BY id)",
    ),
    "Table functions": [
        _lateral("explode(tags)", results_per_row=_TAGS),
        _lateral("json_tuple(body, 'id', 'user')", "i, r"),
        _lateral("parse_url_tuple(url, 'HOST', 'PATH')", "h, r"),
    ],
}
_WORKS = [work for works in _FAMILIES.values() for work in works]


def _load(table: str, rows: int, storage: str) -> str:
    values = ", ".join(f"{value} AS {name}" for name, value in _COLUMNS.items())
    source = text_table(f"{table}_text", _WRITTEN, local_url(visits, rows))
    return f"{source}; CREATE TABLE {table} {storage} AS SELECT {values} FROM {table}_text"


def _check_with_hive(bench: Bench) -> None:
    table = bench.name("judged")
    script = "; ".join(
        [
            _load(table, _JUDGED_ROWS, "STORED AS SEQUENCEFILE"),
            *(f"{work.on(table)}; SELECT '{_END}'" for work in _WORKS),
        ]
    )
    commands = {"forager": bench.forager(script, "-S"), "Hive": bench.peers.hive(script)}
    answers = {
        program: bench.time(f"{program}, on a sample", command).stdout.split(f"{_END}\n".encode())
        for program, command in commands.items()
    }
    for index, work in enumerate(_WORKS):
        agree(work.call, {program: digest_lines(own[index].splitlines()) for program, own in answers.items()})


def run(bench: Bench) -> Iterator[Table]:
    _check_with_hive(bench)
    table = bench.name("visits")
    bench.sql(_load(table, bench.rows, "STORED AS ORC TBLPROPERTIES ('orc.compress' = 'NONE')"))
    results = Table(
        f"Functions: {bench.rows:,} rows",
        "A query counts a call's results, and a scan the values of the columns that it reads, from uncompressed ORC."
        f" Aggregates and windows have {_SHOPS:,} groups. The last column is the CPU beyond the scan's.",
    )
    scans: dict[tuple[str, ...], Timing] = {}
    for family, works in _FAMILIES.items():
        for work in works:
            if (columns := work.columns()) not in scans:
                scan = f"SELECT {', '.join(f'count({name})' for name in columns)} FROM {table}"
                scans[columns] = bench.time(f"scanning {', '.join(columns)}", bench.forager(scan))
            timing = bench.time(work.call, bench.forager(f"SELECT count(r) FROM ({work.on(table)}) q"))
            expected = bench.rows * work.results_per_row + work.groups
            agree(work.call, {"results expected": expected, "counted": int(timing.stdout)})
            results.rows.append(
                {
                    "Work": f"{family}: `{work.call}`",
                    "Time": seconds(timing.wall),
                    "CPU": seconds(timing.cpu),
                    "Scan's CPU": seconds(scans[columns].cpu),
                    "ns a row": f"{max(timing.cpu - scans[columns].cpu, 0) / bench.rows * 1e9:,.0f}",
                }
            )
    bench.sql(f"DROP TABLE {table}")
    yield results
