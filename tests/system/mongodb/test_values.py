"""BSON values into columns and back, and mongo.columns.mapping."""

import json
import uuid
from datetime import datetime

import bson
import pytest
from bson import Binary, Decimal128, Int64, ObjectId, Regex, Timestamp
from documents import OPTIONS, dump_table

HEX = "65a1b2c3d4e5f60718293a4b"
MOMENT = datetime(2024, 3, 1, 8, 30, 15, 250_000)
BAD = object()


@pytest.mark.parametrize(
    "kind, cases",
    [
        ("INT", [(5, "5"), (Int64(-6), "-6"), (7.0, "7"), ("12", "12"), (Decimal128("1.20E+2"), "120"), ("", "NULL")]),
        ("INT", [(5.7, BAD), (Int64(2**32 + 5), BAD), (float("nan"), BAD), (True, BAD), ([5], BAD), ("1e-30", BAD)]),
        ("TINYINT", [(127, "127"), (128, BAD), (None, "NULL")]),
        ("BIGINT", [(Int64(2**63 - 1), str(2**63 - 1)), (2.0**62, str(2**62)), (2.0**63, BAD)]),
        (
            "DOUBLE",
            [(1, "1.0"), (Int64(2), "2.0"), (1e10, "1.0E10"), (Int64(2**53 + 1), BAD), (Decimal128("0.1"), "0.1")],
        ),
        ("FLOAT", [(0.1, "0.1"), (1e300, BAD), (float("-inf"), "-Infinity")]),
        ("DECIMAL(5,2)", [(Decimal128("1.005"), "1.01"), (3, "3.00"), (0.1, "0.10"), (Decimal128("1000"), BAD)]),
        ("BOOLEAN", [(True, "true"), ("false", "false"), (1, BAD)]),
        ("VARCHAR(2)", [("中文", "中文"), ("abc", BAD)]),
        ("BINARY", [(b"ab", "ab"), (Binary(b"cd", 2), "cd"), (5, BAD)]),
        ("DATE", [(datetime(2024, 3, 1), "2024-03-01"), ("2024-03-02", "2024-03-02"), (MOMENT, BAD)]),
        (
            "TIMESTAMP",
            [
                (MOMENT, "2024-03-01 08:30:15.25"),
                (datetime(1, 1, 1), "0001-01-01 00:00:00"),
                (Timestamp(60, 1), "1970-01-01 00:01:00"),
                ("2024-03-01T08:00:00+08:00", "2024-03-01 00:00:00"),
                ("2024-03-01 08:00:00", "2024-03-01 08:00:00"),
                (bson.DatetimeMS(2**62), BAD),
            ],
        ),
        (
            "STRING",
            [
                (ObjectId(HEX), HEX),
                (1.5, "1.5"),
                (MOMENT, "2024-03-01T08:30:15.250Z"),
                (uuid.UUID(int=1), str(uuid.UUID(int=1))),
                ({"a": [1, "中", None], "b": ObjectId(HEX)}, f'{{"a":[1,"中",null],"b":{{"$oid":"{HEX}"}}}}'),
                (Regex("a+", "i"), '{"$regularExpression":{"pattern":"a+","options":"i"}}'),
            ],
        ),
        ("STRUCT<oid:STRING,bsontype:INT>", [(ObjectId(HEX), f'{{"oid":"{HEX}","bsontype":8}}'), (5, BAD)]),
        ("MAP<INT,ARRAY<INT>>", [({"1": [1, None], "02": []}, "{1:[1,null],2:[]}"), ([], BAD)]),
    ],
)
def test_a_conversion_is_made_if_it_loses_nothing(forager, dumped, kind, cases):
    dumped([{"v": value} for value, _ in cases], f"v {kind}")
    result = forager.run("SELECT v FROM t")
    assert result.rows == [["NULL" if shown is BAD else shown] for _, shown in cases]
    counted = sum(bad["count"] for bad in result.report["statements"][0]["bad_values"])
    assert counted == sum(shown is BAD for _, shown in cases)


def test_a_bad_nested_field_leaves_the_rest(forager, dumped):
    file = dumped([{"s": {"a": 1, "l": [{"n": 1}, {"n": "x"}, 7]}}], "s STRUCT<a:INT, l:ARRAY<STRUCT<n:INT>>>")
    assert forager.rows("SELECT s FROM t") == [['{"a":1,"l":[{"n":1},{"n":null},null]}']]
    message = forager.fails("CREATE TABLE copy STORED AS ORC AS SELECT * FROM t")
    assert f"{file}, the document at byte 0, column s: 'x' in s.l.n is a BSON string" in message


def test_lists_may_outgrow_a_batch(forager, dumped):
    documents = [{"l": [{"m": {f"k{j}": [i, j] for j in range(i % 4)}} for i in range(3000 * n)]} for n in range(4)]
    dumped(documents, "l ARRAY<STRUCT<m:MAP<STRING,ARRAY<INT>>>>")
    assert [json.loads(row[0]) for row in forager.rows("SELECT l FROM t")] == [document["l"] for document in documents]


def test_paths_of_any_depth(forager, dumped):
    document = {
        "_id": 1,
        "地址": {"城市": "北京"},
        "lon": 2,
        "lat": 3,
        "order": {"Items": [{"SKU": "a", "p": {"net": 4}}]},
    }
    mapping = """{'ID': '_id', city: "地址.城市", 'pos.x': 'lon', 'pos.y': 'lat', 'also': 'lon',
        'items': 'order.Items', 'items.sku': 'order.Items.SKU', 'items.net': 'order.Items.p.net',
        'first': 'order.Items.0.SKU',}"""
    columns = (
        "id INT, city STRING, pos STRUCT<x:INT,y:INT>, also INT, items ARRAY<STRUCT<sku:STRING,net:INT>>, first STRING"
    )
    dumped([document, {}], columns, mapping)
    assert forager.rows("SELECT * FROM t") == [
        ["1", "北京", '{"x":2,"y":3}', "2", '[{"sku":"a","net":4}]', "a"],
        ["NULL"] * 6,
    ]


def test_letter_case_matches_where_only_one_field_could(forager, dumped):
    dumped(
        [{"userId": 1}, {"USERID": 2, "userid": 3}, {"userid": 4, "userId": 5}, {"userId": 6, "UserId": 7}],
        "userid INT",
    )
    result = forager.run("SELECT * FROM t")
    assert result.rows == [["1"], ["3"], ["4"], ["NULL"]]
    assert "name one in mongo.columns.mapping" in result.stderr


def test_a_mapped_spelling_is_not_taken_by_another_column(forager, dumped):
    dumped([{"Name": "upper"}, {"name": "lower"}], "name STRING, other STRING", {"other": "Name"})
    assert forager.rows("SELECT name FROM t") == [["NULL"], ["lower"]]


def test_a_field_that_no_document_has_is_reported(forager, dumped):
    dumped([{"_id": 1, "createdAt": 2, "note": 3}], "id INT, made INT, rare INT", {"made": "createAt", "mdae": "x"})
    notes = forager.run("SELECT * FROM t").report["statements"][0]["notes"]
    assert [note.split("; ")[-1] for note in notes] == [
        f"did you mean {name}?" for name in ("made", "createdAt", "_id")
    ]


@pytest.mark.parametrize(
    "mapping, fault",
    [
        ('{"a": ', "is not valid JSON"),
        ('{"a": 1}', "must be a name in quotes"),
        ('{"l": "l", "l.x": "elsewhere"}', "it is part of the items of l"),
    ],
)
def test_a_wrong_mapping_is_refused(forager, tmp_path, mapping, fault):
    assert fault in forager.fails(dump_table("a INT, l ARRAY<STRUCT<x:INT>>", tmp_path, mapping))


def written(forager, folder, columns, values, mapping=None, properties=None):
    forager.run(dump_table(columns, folder, mapping, properties) + f"INSERT INTO t SELECT {values}")
    (file,) = folder.glob("*.bson")
    return bson.decode(file.read_bytes(), OPTIONS)


def test_every_type_is_written(forager, tmp_path):
    columns = """a TINYINT, b BIGINT, c DECIMAL(38,2), d TIMESTAMP, e DATE, f BINARY, g MAP<INT,ARRAY<STRING>>,
        h STRING, city STRING, n ARRAY<INT>, id STRUCT<oid:STRING,bsontype:INT>, j STRING"""
    values = f"""1, 2, -1.5, '2024-03-01 08:30:15.25', '2024-03-01', 'x', map(1, array('a', NULL)), '{HEX}',
        '北京', NULL, named_struct('oid', '{HEX}', 'bsontype', 8), '{{"k": [1]}}'"""
    types = {"bson.types": {"h": "objectId", "j": "json"}}
    document = written(forager, tmp_path / "out", columns, values, {"id": "_id", "city": "addr.City"}, types)
    assert list(document.items()) == [
        ("_id", ObjectId(HEX)),
        *zip("abcde", [1, 2, Decimal128("-1.50"), MOMENT, datetime(2024, 3, 1)], strict=True),
        *zip("fgh", [b"x", {"1": ["a", None]}, ObjectId(HEX)], strict=True),
        ("addr", {"City": "北京"}),
        ("n", None),
        ("j", {"k": [1]}),
    ]
    assert isinstance(document["b"], Int64)


def test_dates_follow_the_clocks_of_the_machine(forager, tmp_path):
    shanghai = forager.with_env(TZ="Asia/Shanghai")
    assert written(shanghai, tmp_path / "out", "t TIMESTAMP", "'2024-03-01 08:00:00'") == {"t": datetime(2024, 3, 1)}
    assert shanghai.rows("SELECT * FROM t; SET bson.time.zone=UTC; SELECT * FROM t") == [
        ["2024-03-01 08:00:00"],
        ["2024-03-01 00:00:00"],
    ]


@pytest.mark.parametrize(
    "kind, value, fault",
    [
        ("TIMESTAMP", "'2024-03-01 08:00:00.0001'", "end at milliseconds"),
        ("DECIMAL(38,0)", "1" * 35, "34 digits"),
        ("STRING", "CAST(unhex('ff') AS STRING)", "not UTF-8"),
        ("STRING", "repeat('x', 17000000)", "limit of 16 MB"),
    ],
)
def test_what_bson_cannot_hold_is_refused(forager, tmp_path, kind, value, fault):
    assert fault in forager.fails(dump_table(f"v {kind}", tmp_path / "out") + f"INSERT INTO t SELECT {value}")
    assert not list((tmp_path / "out").glob("*.bson"))
