"""A nightly job as warehouses have them, run unchanged by forager and by Hive."""

from collections.abc import Iterator

import pyarrow as pa

from bench.agreement import agree
from bench.harness import Bench
from bench.peers import HIVE_NOTE
from bench.tables import Table
from testbed import generate, people
from testbed.generate import Batch, Column, choices, join

_HIVE = "Hive 3.1"
_USERS = 200_000
_FIRST_SECOND = 1_709_251_200
_DAYS = 7

_PADS = choices(["", "", " ", "  "])
_CHANNELS = choices(["web", "WEB", "App", "app", "shop", "", "\\N"])
_TAGS = choices(f"tag{number}" for number in range(200))
_CITIES = choices(f"城市{number}" for number in range(300))
_CENTS = choices(f".{cents:02}" for cents in range(100))

_SCRIPT = """
CREATE EXTERNAL TABLE events (uid STRING, at STRING, channel STRING, url STRING, amount STRING, tags STRING,
  extra STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{events}';
CREATE EXTERNAL TABLE users (uid BIGINT, name STRING, city STRING)
ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t' LOCATION '{users}';
CREATE EXTERNAL TABLE clean (uid BIGINT, at TIMESTAMP, channel STRING, item INT, amount DECIMAL(10,2),
  tags ARRAY<STRING>, os STRING) PARTITIONED BY (day STRING) STORED AS ORC LOCATION '{out}/clean';
CREATE EXTERNAL TABLE top_tags (city STRING, tag STRING, events BIGINT, buyers BIGINT, revenue DECIMAL(20,2), place INT)
PARTITIONED BY (day STRING) STORED AS ORC LOCATION '{out}/top_tags';
CREATE EXTERNAL TABLE last_seen (uid BIGINT, at TIMESTAMP, channel STRING, spent DECIMAL(20,2))
STORED AS ORC LOCATION '{out}/last_seen';

INSERT OVERWRITE TABLE clean PARTITION (day)
SELECT cast(trim(uid) AS BIGINT), cast(seen AS TIMESTAMP), if(nvl(channel, '') = '', 'unknown', lower(channel)),
  cast(regexp_extract(url, '/item/([0-9]+)', 1) AS INT), cast(regexp_replace(amount, '[$ ]', '') AS DECIMAL(10,2)),
  split(tags, ','), get_json_object(extra, '$.os'), substr(seen, 1, 10)
FROM (SELECT *, from_unixtime(unix_timestamp(at, 'yyyy-MM-dd HH:mm:ss') + 8 * 3600) seen FROM events) e;

INSERT OVERWRITE TABLE top_tags PARTITION (day)
SELECT city, tag, events, buyers, revenue, place, day FROM (
  SELECT *, row_number() OVER (PARTITION BY day, city ORDER BY revenue DESC, tag) place FROM (
    SELECT t.day, u.city, t.tag, count(*) events, count(DISTINCT t.uid) buyers, sum(t.amount) revenue
    FROM (SELECT day, uid, amount, tag FROM clean LATERAL VIEW explode(tags) x AS tag WHERE os <> 'bot') t
    JOIN users u ON t.uid = u.uid
    GROUP BY t.day, u.city, t.tag) totals) ranked
WHERE place <= 20;

INSERT OVERWRITE TABLE last_seen
SELECT uid, at, channel, spent FROM (
  SELECT uid, at, channel, sum(amount) OVER (PARTITION BY uid) spent,
    row_number() OVER (PARTITION BY uid ORDER BY at DESC, channel) place
  FROM clean) c
WHERE place = 1;
"""


def events(batch: Batch) -> Column:
    moment = batch.integers(_FIRST_SECOND, _FIRST_SECOND + _DAYS * 86_400).cast(pa.timestamp("s"))
    system = batch.pick(choices(["ios", "android", "android", "linux", "bot"]))
    return join(
        join(batch.pick(_PADS), batch.integers(0, _USERS), batch.pick(_PADS)),
        moment,
        batch.pick(_CHANNELS),
        join("https://shop.example/item/", batch.integers(0, 10**6), "?ref=", batch.hex(6)),
        join("$", batch.pick(_PADS), batch.integers(0, 500), batch.pick(_CENTS)),
        join(batch.pick(_TAGS), batch.pick(_TAGS), by=","),
        join('{"session":"', batch.hex(9), '","os":"', system, '","version":', batch.integers(1, 20), "}"),
        by="\t",
    )


def users(batch: Batch) -> Column:
    return join(batch.distinct(_USERS), batch.pick(people.NAMES), batch.pick(_CITIES), by="\t")


def run(bench: Bench) -> Iterator[Table]:
    inputs = {}
    for lines, rows in ((events, bench.rows), (users, _USERS)):
        inputs[lines.__name__] = bench.hdfs_folder(lines.__name__)
        bench.hdfs.put(f"{inputs[lines.__name__]}/data.txt", generate.cached(lines, rows))

    timings, digests = {}, {}
    for program, command in {"forager": bench.forager, _HIVE: bench.peers.hive}.items():
        database, script = bench.name("nightly"), _SCRIPT.format(out=bench.hdfs_folder("nightly"), **inputs)
        start = f"CREATE DATABASE {database}; USE {database};"
        bench.prepare(command("SHOW DATABASES"))  # Hive makes its Metastore on first use.
        timings[program] = bench.time(f"nightly job, {program}", command(start + script))
        if program == _HIVE:
            bench.sql(start + script.split("INSERT")[0] + "MSCK REPAIR TABLE clean; MSCK REPAIR TABLE top_tags")
        tables = ("clean", "top_tags", "last_seen")
        digests[program] = tuple(bench.digest_query(f"SELECT * FROM {database}.{table}") for table in tables)
    agree("the nightly job", digests)

    results = Table(f"A nightly job on {bench.rows:,} events", f"Both write the same rows. {HIVE_NOTE}")
    results.compare("Clean, explode, join, aggregate, rank, write partitions", timings)
    yield results
