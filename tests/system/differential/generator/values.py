"""What expressions start from: literals, and a table with ordinary, NULL, empty, extreme and non-ASCII values."""

import re

from differential.suite import Table, rows


def _each(text):
    return [item.strip() for item in text.split(" ¦ ")] if "¦" in text else text.split()


# Hive's optimiser turns a literal of any other type into one of these, and a small BIGINT into an INT.
LITERALS = {
    "boolean": _each("true false"),
    "int": _each("0 1 2 7 (-1) (-3) 100 255 65536 2147483647 (-2147483647)"),
    "bigint": _each("2147483648 (-4294967297) 1234567890123 9007199254740993 9223372036854775807"),
    "double": _each("0D 1D 0.1D 2.5D (-1.5D) 7D 1e-5 1e10 123456.789D 1e300"),
    "decimal": _each("0.5 0.1 1.25 (-2.5) 7BD 12.345 0.001 99999999.99 3.14159265358979"),
    "string": _each(
        "'' ¦ 'a' ¦ 'ab' ¦ 'Hello' ¦ ' ' ¦ 'l' ¦ '7' ¦ '-3.9' ¦ '1e2' ¦ '汉' ¦ '汉字é' ¦ 'a,b' ¦ '2024-01-05' ¦ 'true'"
    ),
    "date": _each("DATE '2024-02-29' ¦ DATE '1970-01-01' ¦ DATE '1999-12-31' ¦ DATE '1900-03-01'"),
    "timestamp": _each(
        "TIMESTAMP '2024-02-29 13:14:15.123' ¦ TIMESTAMP '1970-01-01 00:00:00' ¦ TIMESTAMP '1999-12-31 23:59:59'"
    ),
}

# How a value of each other type comes from one of those.
MADE_OF = {
    "tinyint": ("int", "cast({} AS TINYINT)"),
    "smallint": ("int", "cast({} AS SMALLINT)"),
    "float": ("decimal", "cast({} AS FLOAT)"),
    "wide decimal": ("decimal", "cast({} AS DECIMAL(38,10))"),
    "varchar": ("string", "cast({} AS VARCHAR(8))"),
    "char": ("string", "cast({} AS CHAR(6))"),
    "binary": ("string", "cast({} AS BINARY)"),
    "array<int>": ("int", "array({}, 7)"),
    "array<string>": ("string", "array({}, 'a')"),
    "map<string,int>": ("int", "map('k', {})"),
    "struct<x:int,y:string>": ("int", "named_struct('x', {}, 'y', 'e')"),
}

# Arguments that must be constant, or that are of interest only if they are one of a few.
CONSTANTS = {
    "places": _each("0 1 2 3 5 -1 -2"),
    "small": _each("0 1 2 3 5 9 -1 -2"),
    "count": _each("0 1 2 3 7 12"),
    "divisor": _each("1 2 3 7 -1 -5 1000"),
    "bits": _each("0 1 7 31 32 40 63 64 -1"),
    "base": _each("2 8 10 16 -10 -16"),
    "decimal type": _each("DECIMAL DECIMAL(5,1) DECIMAL(10,2) DECIMAL(18,6) DECIMAL(4,4) DECIMAL(30,12)"),
    "wide type": _each("DECIMAL(38,0) DECIMAL(38,6) DECIMAL(38,20) DECIMAL(30,25)"),
    "length": _each("1 2 5 12"),
    "a word": _each("'a' 'ab' 'Hello' 'k' 'j' '7' '汉' 'x'"),
    "a number": _each("1 2 7 42 -3 100"),
    "a fraction": _each("0.5 1.5 2.25 12.5 -0.05 7.0"),
    "a quoted number": _each("'0' '7' '12' '-3' '1.5' '12.50' '2147483647'"),
    "a day": _each("'2024-02-29' '1970-01-01' '2000-01-31' '1969-12-31'"),
    "a pad": _each("'*' 'ab' '0' '汉é'"),
    "like pattern": _each("'%' 'H%' '%l_' '_' '%é%' 'a_b%' '%7' '' '汉_%'"),
    "regex": _each(r"'l+' '^.' '\\d+' '[a-c]' '\\s' '汉|é' '[-.,]' '(?i)h' 'x*'"),
    "regex with a group": _each(r"'(\\d+)' '(.)l' '^(..)' '([a-z]+)' '(汉)(.)'"),
    "json path": _each("'$.k' '$.k[1]' '$.k[0]' '$.j'"),
    "url part": _each("'QUERY' 'PATH' 'HOST' 'FILE'"),
    "time pattern": _each(
        "'yyyy-MM-dd' ¦ 'yyyyMMdd' ¦ 'yyyy-MM-dd HH:mm:ss' ¦ 'EEE, d MMM yy h a' ¦ 'yyyy年M月' ¦ 'D u w'"
    ),
    "zone": _each("'Asia/Shanghai' 'America/New_York' 'GMT+8' 'UTC'"),
    "weekday": _each("'MO' 'sun' 'FRIDAY'"),
    "unit": _each("'MM' 'YEAR' 'Q'"),
    "replacement": _each("'' '-' '<$0>' '汉'"),
}

_COLUMNS = {
    "b": ("BOOLEAN", "true|false|true|false|true|false|true"),
    "t": ("TINYINT", "1|-128|127|0|7|-3|25"),
    "sm": ("SMALLINT", "300|-32768|32767|0|7|-15|2"),
    "i": ("INT", "7|-2147483648|2147483647|0|7|-250|123456"),
    "j": ("INT", r"2|-1|1|0|\N|3|12"),
    "l": ("BIGINT", "42|-9223372036854775808|9223372036854775807|0|7|-5000000000|1700000000"),
    "f": ("FLOAT", "1.5|-0.1|3e38|0|7|NaN|1234.567"),
    "d": ("DOUBLE", "2.25|-1e300|Infinity|-0.0|7|-2.5|0.123456789"),
    "e": ("DOUBLE", r"0.1|1e-7|12345678.905|0|\N|NaN|-99.995"),
    "m": ("DECIMAL(10,2)", "12.50|-0.05|99999999.99|0|7|-2.5|1234.55"),
    "w": ("DECIMAL(28,10)", r"3.1415926535|-123456789012345678.987654321|0.0000000001|0|7|\N|0.5"),
    "x": ("DECIMAL(38,6)", "1.000001|-99999999999999999999999999999999.999999|1e25|0|7|-0.333333|100"),
    "s": ("STRING", "Hello|汉字é x|  pad  ||a%b_c|a,b,,c|World wide 42"),
    "n": ("STRING", r"12|-3.9|2147483648|x|7|\N|1e2"),
    "v": ("VARCHAR(8)", "abc|汉|12||Hello|ab |0.5"),
    "c": ("CHAR(6)", "ab|abcdef|é||7|ab|-1"),
    "bn": ("BINARY", "SGVsbG8=|5rGJ|MTI=||Nw==|YWI=|IA=="),
    "dt": ("DATE", "2024-02-29|1969-12-31|2099-12-31|1970-01-01|2000-01-31|1900-01-01|2021-01-03"),
    "ts": (
        "TIMESTAMP",
        "2024-02-29 13:14:15.123456789|1969-12-31 23:59:59.5|2099-12-31 23:59:59|1970-01-01 00:00:00"
        "|2000-01-31 00:00:00|1900-06-15 01:02:03|2021-03-14 02:30:00.25",
    ),
    "a": ("ARRAY<INT>", r"3,1,2|\N,4|2147483647||7,7|-1,0,1|12"),
    "z": ("ARRAY<STRING>", "b,a|汉,é,x|Hello||7|ab,,a|k"),
    "p": ("MAP<STRING,INT>", r"k:1,j:2|k:\N|汉:0||7:7|a:-1,x:5|j:12"),
    "r": ("STRUCT<x:INT,y:STRING>", r"5,e|\N,汉|1,|0,o|7,7|-1,ab|12,Hello"),
}


def _type_name(name, declared):
    return "wide decimal" if name == "x" else re.sub(r"\(.*\)", "", declared.lower())


# The last row is all NULL.
TABLE = Table(
    "mixed",
    ", ".join(f"{name} {declared}" for name, (declared, _) in _COLUMNS.items()),
    rows(*map("|".join, zip(*([*values.split("|"), r"\N"] for _, values in _COLUMNS.values()), strict=True))),
)

# TABLE's, as a Generator takes them.
COLUMNS = {name: _type_name(name, declared) for name, (declared, _) in _COLUMNS.items()}
