"""Real Hive reads the text files that forager writes, and forager those of Hive."""

import random
import struct

import pytest

from testbed import install
from testbed.hive import split_rows

SERDE = "ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.{}'".format
PRIMITIVES = """id INT, flag BOOLEAN, tiny TINYINT, small SMALLINT, big BIGINT, f FLOAT, d DOUBLE, wide DECIMAL(38,10),
    price DECIMAL(5,2), s STRING, v VARCHAR(5), c CHAR(4), bin BINARY, born DATE, seen TIMESTAMP"""
NESTED = """tags ARRAY<STRING>, scores MAP<INT,DOUBLE>,
    who STRUCT<name:STRING,at:TIMESTAMP,paid:ARRAY<DECIMAL(5,2)>>, deep MAP<STRING,ARRAY<STRUCT<a:INT,b:DATE>>>"""
COLUMNS = f"{PRIMITIVES}, {NESTED}"
ROWS = [
    "1|true|127|32767|9223372036854775807|1.5|2.687465320571E8|9999999999999999999999999999.9999999999"
    "|1.50|汉字 x|汉字abc"
    "|汉|aGVsbG8=|9999-12-31|9999-12-31 23:59:59.999999999"
    "|a\2\2\\N\2丂亅|1\0031.0\0022\3\\N|张\0022001-02-03 04:05:06.7\0021.50\0032.25"
    "|k\0031\0052000-01-01\4\\N\5\\N\2e\3",
    "2|false|-128|-32768|-9223372036854775808|1.23456792E8|-1.0E-4|-0.0000000001|-0.01||||YQ==|0001-01-01"
    '|0001-01-01 00:00:00.000000001|||"q"\2\\N\2|',
    "3" + "|\\N" * 18,
]


def create(name, columns, clauses, folder):
    return f"CREATE EXTERNAL TABLE {name} ({columns}) {clauses} LOCATION '{folder}';"


def data_bytes(folder):
    return b"".join(path.read_bytes() for path in sorted(folder.iterdir()) if path.name[0] not in "._")


class Exchange:
    """Both programs copy one source into a table of their own, and then each reads the other's."""

    def __init__(self, forager, hive, unique, columns, lines):
        self.forager, self.hive, self.unique, self.columns = forager, hive, unique, columns
        self.source = unique("source")
        folder = forager.folder / self.source
        folder.mkdir()
        (folder / "rows").write_text("".join(line + "\n" for line in lines))
        script = create(self.source, columns, "ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'", folder)
        self.printed = hive.run(f"{script} SELECT * FROM {self.source}")
        assert split_rows(forager.run(f"{script} SELECT * FROM {self.source}").stdout) == split_rows(self.printed)

    def check(self, clauses="", settings=""):
        """Returns the bytes that forager wrote, and Hive's."""
        ours, theirs = (self.forager.folder / self.unique(name) for name in ("ours", "theirs"))
        tables = "".join(create(folder.name, self.columns, clauses, folder) for folder in (ours, theirs))
        self.forager.run(f"{settings} {tables} INSERT INTO {ours.name} SELECT * FROM {self.source}")
        self.hive.run("SET hive.vectorized.execution.enabled=false")  # It garbles a map of arrays of structs.
        self.hive.run(f"{settings} {tables} INSERT INTO {theirs.name} SELECT * FROM {self.source}")
        assert self.hive.rows(f"SELECT * FROM {ours.name}") == split_rows(self.printed)
        for folder in (ours, theirs):
            assert self.forager.rows(f"SELECT * FROM {folder.name}") == split_rows(self.printed)
        return data_bytes(ours), data_bytes(theirs)


@pytest.fixture(scope="module")
def every_type(module_forager, hive, unique):
    return Exchange(module_forager, hive, unique, COLUMNS, ROWS)


@pytest.mark.parametrize(
    "clauses",
    [
        "",
        r"""ROW FORMAT DELIMITED FIELDS TERMINATED BY '\t' COLLECTION ITEMS TERMINATED BY ';'
            MAP KEYS TERMINATED BY '~' NULL DEFINED AS 'nil'""",
        r"ROW FORMAT DELIMITED FIELDS TERMINATED BY '-2' ESCAPED BY '\\' COLLECTION ITEMS TERMINATED BY 'x'",
        # The second bytes of 丂 and 亅 in GBK are @ and |.
        SERDE("lazy.LazySimpleSerDe")
        + """ WITH SERDEPROPERTIES ('field.delim'='|', 'collection.delim'='@', 'serialization.encoding'='GBK')""",
    ],
    ids=["default", "delimiters", "escapes", "gbk"],
)
def test_delimited_text_has_hives_bytes(every_type, clauses):
    ours, theirs = every_type.check(clauses)
    assert ours == theirs


def test_json_has_hives_bytes(every_type):
    ours, theirs = every_type.check(SERDE("JsonSerDe"))
    assert ours == theirs


@pytest.mark.parametrize("codec", ["GzipCodec", "DefaultCodec", "BZip2Codec", "SnappyCodec", "Lz4Codec"])
def test_codecs(every_type, codec):
    ours, _ = every_type.check(
        settings=f"""SET hive.exec.compress.output=true;
        SET mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.{codec};"""
    )
    assert not ours.startswith(b"1\1true")


def test_open_csv_has_hives_bytes(forager, hive, unique):
    lines = ['a,b|say "hi"|', ' padded~ |汉字|"', "||,"]
    exchange = Exchange(forager, hive, unique, "a STRING, b STRING, c STRING", lines)
    ours, theirs = exchange.check(SERDE("OpenCSVSerde"))
    assert ours == theirs
    exchange.check(
        SERDE("OpenCSVSerde") + """ WITH SERDEPROPERTIES ('separatorChar'='\\t', 'quoteChar'='~', 'escapeChar'='^')"""
    )


@pytest.mark.parametrize(
    "serde",
    [
        "'org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe' WITH SERDEPROPERTIES ('field.delim'='~|~')",
        "'org.apache.hive.hcatalog.data.JsonSerDe'",
    ],
    ids=["multi", "hcatalog"],
)
def test_serdes_of_other_jars_have_hives_bytes(forager, hive, unique, serde):
    artifacts = ("org.apache.hive:hive-contrib:3.1.3!", "org.apache.hive.hcatalog:hive-hcatalog-core:3.1.3!")
    hive.run("".join(f"ADD JAR {jar};" for jar in install.jars("hive-serdes", artifacts)))
    columns = "id INT, s STRING, tags ARRAY<STRING>, m MAP<STRING,DOUBLE>, born DATE"
    exchange = Exchange(forager, hive, unique, columns, ["1|汉~字|a\2b|k\0031.5|0001-01-01", "2||\\N||\\N"])
    ours, theirs = exchange.check(f"ROW FORMAT SERDE {serde}")
    assert ours == theirs


def test_unions(forager, hive, unique):
    lines = ["1|0\0027", "2|1\2a\3b", "3|2\2\\N", "4|\\N"]
    ours, theirs = Exchange(forager, hive, unique, "id INT, u UNIONTYPE<INT,ARRAY<STRING>,DATE>", lines).check()
    assert ours == theirs


def test_floating_point_numbers_survive(forager, hive, unique):
    draw = random.Random(1)
    numbers = [draw.uniform(-1, 1) * 10 ** draw.randint(-8, 15) for _ in range(2000)]
    lines = [f"{struct.unpack('f', struct.pack('f', x))[0]!r}|{x!r}|{int(x * 1000)}" for x in numbers]
    ours, theirs = Exchange(forager, hive, unique, "f FLOAT, d DOUBLE, whole DOUBLE", lines).check()
    assert ours == theirs


def test_hive_loses_no_row_or_character_that_forager_writes(forager, hive, unique):
    """Hive's own writers would lose rows to the header and footer, break the line, and drop the backslash."""
    escaped, csv = unique("escaped"), unique("csv")
    tables = f"""
        CREATE EXTERNAL TABLE {escaped} (a STRING, b STRING)
          ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\\\' LOCATION '{forager.folder / escaped}'
          TBLPROPERTIES ('skip.header.line.count'='2', 'skip.footer.line.count'='1');
        {create(csv, "a STRING, b STRING", SERDE("OpenCSVSerde"), forager.folder / csv)}"""
    forager.run(rf"""{tables}
        INSERT INTO {escaped} VALUES ('1', 'a,\r\n'), ('2', '\\N');
        INSERT INTO {csv} VALUES ('3', '\\"\\')""")
    query = f"SELECT a, hex(b) FROM {escaped}; SELECT a, hex(b) FROM {csv}"
    expected = [["1", "612C0D0A"], ["2", "5C4E"], ["3", "5C225C"]]
    assert hive.rows(tables + query) == expected
    assert forager.rows(query) == expected
