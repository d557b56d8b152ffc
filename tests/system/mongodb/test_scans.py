"""Reading live collections."""

import random
from contextlib import contextmanager
from datetime import datetime, timedelta

import pytest
from bson import Decimal128, Int64, MaxKey, MinKey, ObjectId
from documents import HANDLER, dump_table, encode, live_table

SMALL_SPLITS = "SET forager.split.size=40k;"
HEX = "65a1b2c3d4e5f60718293a4b"


def mixed_ids(count):
    makers = [int, str, lambda n: n + 0.5, lambda n: ObjectId(f"{n:024x}"), lambda n: {"k": n}]
    makers.append(lambda n: datetime(2020, 1, 1) + timedelta(seconds=n))
    ids = [MinKey(), MaxKey(), None, *(makers[number % 6](number) for number in range(3, count))]
    return [{"_id": key, "n": number, "pad": "x" * 400} for number, key in enumerate(ids)]


def numbers(forager, script):
    return sorted(int(row[0]) for row in forager.rows(script + "SELECT n, pad FROM t"))


@contextmanager
def failing(deployment, times, **how):
    """Has some of forager's getMore calls fail."""
    data = {"failCommands": ["getMore"], "appName": "forager", **how}
    before = deployment.client.admin.command("configureFailPoint", "failCommand", mode={"times": times}, data=data)
    yield
    after = deployment.client.admin.command("configureFailPoint", "failCommand", mode="off")
    assert after["count"] - before["count"] == times


def test_ranges_are_complete_with_ids_of_mixed_types(forager, collection, uri):
    collection.insert_many(mixed_ids(3000))
    forager.run(live_table("n INT, pad STRING", uri))
    assert numbers(forager, SMALL_SPLITS) == list(range(3000))
    plan = forager.run(SMALL_SPLITS + "EXPLAIN SELECT * FROM t").stdout.decode()
    assert int(plan.split("read in ")[1].split()[0]) > 10


@pytest.mark.parametrize(
    "options",
    [{"collation": {"locale": "en", "strength": 2}}, {"clusteredIndex": {"key": {"_id": 1}, "unique": True}}],
    ids=["collated", "clustered"],
)
def test_other_kinds_of_collection(forager, collection, uri, options):
    collection.database.create_collection(collection.name, **options)
    collection.insert_many({"_id": f"{'aB'[n % 2]}{n}", "n": n, "pad": "x" * 400} for n in range(2000))
    forager.run(live_table("id STRING, n INT, pad STRING", uri, {"id": "_id"}))
    assert numbers(forager, SMALL_SPLITS) == list(range(2000))
    assert forager.rows(SMALL_SPLITS + "SELECT count(*) FROM t WHERE id < 'a'") == [["1000"]]


@pytest.mark.parametrize("fault", [{"errorCode": 43}, {"closeConnection": True}], ids=["cursor", "connection"])
@pytest.mark.parametrize("name", ["things", "view"])
def test_a_lost_cursor_resumes(forager, mongo, collection, fault, name):
    collection.insert_many(mixed_ids(16_000))
    collection.database.create_collection("view", viewOn=collection.name, pipeline=[{"$project": {"_id": 0}}])
    forager.run(live_table("n INT, pad STRING", mongo.uri(f"{collection.database.name}.{name}")))
    with failing(mongo, 2, **fault):
        assert numbers(forager, "") == list(range(16_000))


def test_a_replica_set_is_read_from_a_secondary_and_across_an_election(forager, mongodb):
    replicas = mongodb.replica_set("replicas", 2)
    replicas.client.db.get_collection("c", write_concern=None).insert_many(mixed_ids(16_000))
    replicas.client.db.command("insert", "done", documents=[{}], writeConcern={"w": 2})
    forager.run(live_table("n INT, pad STRING", replicas.uri("db.c", options="readPreference=secondary")))
    assert numbers(forager, "SET forager.split.size=1m;") == list(range(16_000))
    forager.run("DROP TABLE t;" + live_table("n INT, pad STRING", replicas.uri("db.c")))
    reader = forager.start("SELECT n, pad FROM t", "--threads", "1")
    first = reader.stdout.readline()
    replicas.client.admin.command("replSetStepDown", 30)
    rest = reader.stdout.read()
    assert reader.wait() == 0, reader.stderr.read()
    assert sorted(int(line.split()[0]) for line in (first + rest).splitlines()) == list(range(16_000))


def test_shards_are_read_through_mongos(forager, mongodb):
    router = mongodb.sharded()
    router.client.admin.command("shardCollection", "db.c", key={"n": "hashed"})
    router.client.db.c.insert_many(mixed_ids(16_000))
    assert len(router.client.db.command("collStats", "c")["shards"]) == 2
    forager.run(live_table("n INT, pad STRING", router.uri("db.c")))
    assert numbers(forager, "SET forager.split.size=500k;") == list(range(16_000))
    with failing(router, 1, errorCode=43):
        assert numbers(forager, "") == list(range(16_000))
    assert forager.rows("SELECT n FROM t WHERE n = 77") == [["77"]]


VALUES = [
    *(5, Int64(5), 5.0, 5.5, "5", " 5", "5.0", Decimal128("5.00"), Decimal128("5.004"), -1, Int64(2**32 + 5), 0.1),
    *(float("nan"), float("inf"), None, True, "true", "", "a", "ab", "B", "中", '{"$ne":1}', [5], ["a"], {"$ne": 1}),
    *(ObjectId(HEX), HEX, datetime(2024, 1, 1), datetime(2024, 1, 1, 16), "2024-01-01 00:00:00", b"a"),
]
CONSTANTS = {
    "INT": ["5", "-1", "6"],
    "DOUBLE": ["5", "0.1", "5.004"],
    "FLOAT": ["CAST(0.1 AS FLOAT)"],
    "DECIMAL(6,2)": ["5", "0.1"],
    "BOOLEAN": ["true"],
    "STRING": ["'5'", "'5.0'", "'a'", "'true'", f"'{HEX}'", """'{"$ne":1}'""", "'[5]'", "'2024-01-01T00:00:00.000Z'"],
    "TIMESTAMP": ["'2024-01-01 08:00:00'", "'2024-01-01 00:00:00'"],
    "DATE": ["'2024-01-02'"],
}


@pytest.mark.parametrize("kind", CONSTANTS)
def test_a_pushed_filter_keeps_the_rows_that_a_dump_gives(forager, collection, uri, tmp_path, kind):
    documents = [{key: value, "s": {key: value}, "t": {key: value}} for value in VALUES for key in ("v", "V")] + [{}]
    documents = [{"_id": number, **document} for number, document in enumerate(documents)]
    collection.insert_many(documents)
    collection.create_index("v")
    (tmp_path / "all.bson").write_bytes(encode(documents))
    columns = f"id INT, v {kind}, s STRUCT<v:{kind}>, shared {kind}, m {kind}"
    mapping = {"id": "_id", "shared": "s.v", "m": "t.v"}
    tests = [
        f"{c} {test} {k}" for c in ("v", "s.v", "shared", "m") for test in ("=", "<", ">=") for k in CONSTANTS[kind]
    ]
    chance = random.Random(kind)
    tests += [f"{chance.choice(tests)} {chance.choice(['AND', 'OR'])} {chance.choice(tests)}" for _ in range(6)]
    tests += ["m LIKE 'a%'", "m LIKE '65a%'"] * (kind == "STRING")
    shanghai = forager.with_env(TZ="Asia/Shanghai")
    shanghai.run(live_table(columns, uri, mapping) + dump_table(columns, tmp_path / "all.bson", mapping, name="d"))

    def rows(table):
        return sorted(
            shanghai.rows(
                " UNION ALL ".join(f"SELECT {n}, id FROM {table} WHERE {test}" for n, test in enumerate(tests))
            )
        )

    assert rows("t") == rows("d") != []


def test_explain_shows_what_is_sent(forager, collection, uri):
    collection.insert_one({"a": 1, "b": 2, "userId": 3})
    forager.run(live_table("a STRING, userid INT", uri, {"a": "a"}, {"mongo.input.query": "{b: {$gt: 1}}"}))
    plan = forager.run("EXPLAIN SELECT a FROM t WHERE a = '$x'").stdout.decode()
    assert 'filter: {"$and":[{"b":{"$gt":1}},{"a":{"$in":["$x"]}}]}' in plan
    assert 'projection: {"_id":1,"a":1}' in plan
    assert 'projection: {"a":0,"b":0}' in forager.run("EXPLAIN SELECT userid FROM t").stdout.decode()
    assert forager.rows("SELECT userid FROM t") == [["3"]]


def test_a_sort_and_a_limit_choose_the_documents_of_the_whole_table(forager, collection, uri):
    collection.insert_many({"n": n} for n in range(10))
    forager.run(live_table("n INT", uri, None, {"mongo.input.sort": "{n: -1}", "mongo.input.limit": "3"}))
    assert forager.rows("SELECT n FROM t WHERE n < 9") == [["8"], ["7"]]


def test_a_bad_value_names_its_document(forager, collection, uri):
    collection.insert_one({"_id": ObjectId(HEX), "n": "many"})
    assert HEX in forager.fails(live_table("n INT", uri) + "CREATE TABLE c AS SELECT * FROM t")


def test_a_missing_collection_is_not_an_empty_table(forager, mongo, collection):
    collection.insert_one({})
    script = live_table("n INT", mongo.uri(f"{collection.database.name}.thnigs")) + "SELECT * FROM t"
    assert "did you mean things?" in forager.fails(script)


def test_settings_come_from_a_file_of_properties(forager, collection, uri, tmp_path):
    collection.insert_many([{"n": 1, "城": 1}, {"n": 2}])
    escaped = uri.replace(":", "\\:")
    text = f"\ufeff# comment\r\n\r\nmongo.uri = {escaped}  \r\nmongo.input.query: {{'\\u57ce': \\\r\n   1}}"
    (tmp_path / "mongo.properties").write_text(text, newline="")
    table = f"CREATE TABLE t (n INT) {HANDLER} TBLPROPERTIES ('mongo.properties.path' = '{tmp_path}/mongo.properties');"
    assert forager.rows(table + "SELECT * FROM t") == [["1"]]


def test_scattered_ids_are_read_in_the_order_of_storage(forager, mongo, collection, uri):
    chance = random.Random(1)
    collection.insert_many({"_id": ObjectId(chance.randbytes(12)), "n": n, "pad": "x" * 4000} for n in range(9000))
    forager.run(live_table("n INT", uri))
    assert "as stored" in forager.run("EXPLAIN SELECT * FROM t").stdout.decode()
    with failing(mongo, 1, errorCode=43):
        assert forager.rows("SELECT n FROM t") == [[str(n)] for n in range(9000)]
    in_ranges = "SET mongo.input.split.create_input_splits=true; EXPLAIN SELECT * FROM t"
    assert "as stored" not in forager.run(in_ranges).stdout.decode()
