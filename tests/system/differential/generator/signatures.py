"""The calls that give each type. <<x>> stands for an operand of a type or of one of GROUPS, or for one of CONSTANTS.
<<varying x>> is never a literal.

The shapes that are left out are those in which Hive is plainly wrong, as docs/functions/ lists them, or in which its
answer depends on whether its optimiser can plan the rest of the query.
"""

from collections import defaultdict

_INTEGERS = ["tinyint", "smallint", "int", "bigint"]
_NUMBERS = [*_INTEGERS, "decimal", "float", "double"]
_TEXTS = ["string", "varchar", "char"]
_TIMES = ["date", "timestamp"]
_NESTED = ["array<int>", "array<string>", "map<string,int>", "struct<x:int,y:string>"]

GROUPS = {
    "integer": _INTEGERS,
    "number": _NUMBERS,
    "exact": [*_INTEGERS, "decimal", "wide decimal"],
    "floating": ["float", "double"],
    # Hive refuses to compare a BIGINT with text.
    "short number": ["tinyint", "smallint", "int", "float", "double"],
    "text": _TEXTS,
    "time": _TIMES,
    "convertible": [*_NUMBERS, *_TEXTS, "boolean"],
    "printable": [*_NUMBERS, *_TEXTS, *_TIMES],
    "primitive": [*_NUMBERS, *_TEXTS, *_TIMES, "boolean", "binary", "wide decimal"],
    **{f"up to {type}": _NUMBERS[: at + 1] for at, type in enumerate(_NUMBERS)},
}

SIGNATURES = defaultdict(list)


def _add(type, text):
    """`text` has templates, parted by semicolons."""
    SIGNATURES[type] += [" ".join(template.split()) for template in text.split(";")]


def _add_conditionals(type, other):
    """`other` is of the same type, or widens to it."""
    a, b = f"<<{type}>>", f"<<{other}>>"
    _add(type, f"if(<<boolean>>, {a}, {b}); coalesce({b}, {a}); nvl({a}, {b})")
    # The optimiser changes the type where a literal is the condition, or the only result.
    _add(type, f"CASE WHEN <<varying boolean>> THEN <<varying {type}>> END")
    _add(type, f"CASE WHEN <<varying boolean>> THEN {b} WHEN <<varying boolean>> THEN {a} ELSE {a} END")
    _add(type, f"CASE <<varying int>> WHEN 7 THEN {a} WHEN 0 THEN NULL ELSE {b} END")


def _add_choices():
    for type in [*_NUMBERS, "wide decimal", *_TEXTS, *_TIMES, "boolean"]:
        other = {"wide decimal": "exact", "string": "printable", "timestamp": "time"}.get(type, type)
        _add_conditionals(type, f"up to {type}" if type in _NUMBERS else other)
        other = f"up to {type}" if type in _NUMBERS else type
        _add(type, f"greatest(<<{type}>>, <<{other}>>); least(<<{other}>>, <<{type}>>, <<{type}>>)")
        _add(type, f"nullif(<<{type}>>, <<{type}>>); array(<<{type}>>, <<{other}>>)[<<count>>%2]")
    for type in [*_NESTED, "binary"]:
        _add(type, f"if(<<boolean>>, <<{type}>>, <<{type}>>); coalesce(<<{type}>>, <<{type}>>)")


def _add_comparisons():
    pairs = [
        ("number", "number"),
        ("exact", "exact"),
        ("text", "string"),
        ("varchar", "text"),
        ("short number", "varying string"),
        ("short number", "a quoted number"),
        ("decimal", "a quoted number"),
        ("time", "time"),
        ("time", "a day"),
        ("boolean", "boolean"),
        ("binary", "binary"),
    ]
    for at, (a, b) in enumerate(pairs):
        # Hive cuts a literal to the length of the CHAR column that it meets, so those literals are short.
        b = "a word" if (a, b) == ("text", "string") else b
        for operator in ["=", *[("<>", "<", ">="), ("!=", ">", "<=")][at % 2]]:
            _add("boolean", f"(<<{a}>> {operator} <<{b}>>)")
    # Hive turns <=> into = if an operand is a CASE.
    _add("boolean", "(abs(<<integer>>) <=> abs(<<integer>>)); (trim(<<string>>) <=> trim(<<string>>))")
    _add("boolean", "(<<timestamp>> > <<number>>)")
    for type in ["integer", "double", "decimal", "string", "date"]:
        _add("boolean", f"(<<{type}>> BETWEEN <<{type}>> AND <<{type}>>)")
    # Hive casts the items of IN to the type of the first, and tells -0.0 from 0.0 there.
    _add(
        "boolean",
        """(<<number>> NOT BETWEEN <<a number>> AND <<a number>>); (<<number>> IN (<<a number>>, <<a number>>, 7));
        (<<number>> IN (<<a fraction>>, <<a number>>)); (<<int>> NOT IN (<<a number>>, NULL));
        (<<string>> IN (<<a word>>, <<a word>>, '')); (<<bigint>> IN (<<integer>>, <<integer>>));
        (<<text>> NOT IN (<<varying string>>, <<string>>)); (<<date>> IN (<<a day>>, <<a day>>))""",
    )


def _add_arithmetic():
    for type in _NUMBERS:
        result, a, b = "wide decimal" if type == "decimal" else type, f"<<{type}>>", f"<<up to {type}>>"
        _add(result, f"({a} + {b}); ({b} - {a}); ({a} * {b}); ({a} % {b}); pmod({b}, {a})")
        _add(type, f"(- {a}); round({a}); round({a}, <<places>>); bround({a}, <<places>>)")
    for type in _INTEGERS:
        a, b = f"<<{type}>>", f"<<up to {type}>>"
        _add(type, f"({a} & {b}); ({b} | {a}); ({a} ^ {b}); (~ {a}); trunc({a}, <<places>>)")
    for type in ["int", "bigint"]:
        a = f"<<{type}>>"
        _add(type, f"abs({a}); shiftleft({a}, <<bits>>); shiftright({a}, <<int>>); shiftrightunsigned({a}, <<bits>>)")
    _add("int", "sign(<<decimal>>); abs(<<up to smallint>>); width_bucket(<<floating>>, -10, <<a number>>, 5)")
    _add("int", "width_bucket(<<up to smallint>>, 200, <<a number>>, 7); width_bucket(<<decimal>>, -3.5, 20, 12)")
    # Hive fails on DIV 0, and takes the floor of a BIGINT by way of a DOUBLE.
    _add("bigint", "(<<integer>> DIV <<divisor>>); floor(<<floating>>); ceil(<<floating>>); ceiling(<<string>>)")
    _add("bigint", "factorial(<<up to int>>); floor(<<up to int>>)")
    _add("decimal", "abs(<<decimal>>); floor(<<decimal>>); ceil(<<decimal>>)")
    _add(
        "wide decimal",
        """(<<decimal>> / <<up to decimal>>); (<<integer>> / <<decimal>>); (<<wide decimal>> / <<exact>>);
        (<<wide decimal>> + <<exact>>); (<<exact>> - <<wide decimal>>); (<<wide decimal>> * <<exact>>);
        (<<wide decimal>> % <<exact>>); (- <<wide decimal>>); abs(<<wide decimal>>)""",
    )
    _add(
        "double",
        """(<<integer>> / <<integer>>); (<<number>> / <<floating>>); (<<text>> + <<number>>); (<<number>> * <<text>>);
        (- <<text>>); abs(<<floating>>); sign(<<short number>>); sqrt(<<number>>); degrees(<<number>>);
        radians(<<number>>); round(<<string>>, <<places>>); round(<<double>>, <<tinyint>>)""",
    )
    _add("string", "bin(<<integer>>); conv(<<integer>>, 10, <<base>>); conv(md5(<<string>>), 16, <<base>>)")
    for name in ["exp", "ln", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "cbrt"]:
        _add("inexact", f"{name}(<<number>>)")
    _add("inexact", "pow(<<number>>, <<number>>); power(<<text>>, <<small>>); log(<<floating>>, <<floating>>)")


def _add_casts():
    for type in [*_INTEGERS, "float", "double", "boolean"]:
        _add(type, f"cast(<<number>> AS {type.upper()}); cast(<<convertible>> AS {type.upper()})")
    _add("bigint", "cast(<<timestamp>> AS BIGINT)")
    _add("double", "cast(<<timestamp>> AS DOUBLE)")
    _add("decimal", "cast(<<convertible>> AS <<decimal type>>); cast(<<wide decimal>> AS <<decimal type>>)")
    _add("wide decimal", "cast(<<exact>> AS <<wide type>>); cast(<<convertible>> AS <<wide type>>)")
    _add("string", "cast(<<printable>> AS STRING); cast(<<boolean>> AS STRING); cast(<<binary>> AS STRING)")
    _add("varchar", "cast(<<printable>> AS VARCHAR(<<length>>)); cast(<<text>> AS VARCHAR(<<length>>))")
    _add("char", "cast(<<printable>> AS CHAR(<<length>>)); cast(<<text>> AS CHAR(<<length>>))")
    _add("binary", "cast(<<text>> AS BINARY)")
    _add("date", "cast(<<timestamp>> AS DATE); cast(cast(<<time>> AS STRING) AS DATE)")
    # Past the year 9999 forager gives NULL.
    _add(
        "timestamp",
        """cast(<<date>> AS TIMESTAMP); cast(<<up to int>> AS TIMESTAMP); cast(cast(<<time>> AS STRING) AS TIMESTAMP);
        cast(<<floating>> % 1000000 AS TIMESTAMP); cast(<<decimal>> % 1000000000 AS TIMESTAMP)""",
    )


def _add_logic():
    # Hive's optimiser takes a nested value to be never NULL.
    _add(
        "boolean",
        """(<<varying boolean>> AND <<boolean>>); (<<varying boolean>> OR <<boolean>>); (NOT <<boolean>>);
        (<<primitive>> IS NULL); (<<primitive>> IS NOT NULL); (<<boolean>> IS TRUE); (<<boolean>> IS NOT FALSE);
        isfalse(<<boolean>>); isnottrue(<<boolean>>)""",
    )


def _add_collections():
    for item in ["int", "string"]:
        array = f"array<{item}>"
        _add(array, f"array(<<{item}>>, <<{item}>>, <<{item}>>); array(<<{item}>>, NULL)")
        # Hive sorts an array in place, which other uses of it would see.
        _add(array, f"sort_array(array(<<{item}>>, <<{item}>>, NULL, <<{item}>>))")
        _add(item, f"<<{array}>>[<<count>>]; <<{array}>>[<<up to int>>]")
        _add("boolean", f"array_contains(<<{array}>>, <<{item}>>)")
        _add("int", f"size(<<{array}>>)")
    # Hive finds nothing if both a map and the key are bare columns of a text file.
    _add("int", "<<map<string,int>>>[<<a word>>]; <<map<string,int>>>[trim(<<string>>)]")
    # Hive lets a map have a NULL key.
    _add("map<string,int>", "map(<<a word>>, <<int>>, <<a word>>, <<int>>); map(nvl(<<string>>, 'k'), <<int>>)")
    _add("struct<x:int,y:string>", "named_struct('x', <<int>>, 'y', <<string>>)")
    _add("array<string>", "map_keys(<<map<string,int>>>)")
    _add("array<int>", "map_values(<<map<string,int>>>)")
    _add("int", "size(<<map<string,int>>>); <<struct<x:int,y:string>>>.x")
    _add("string", "<<struct<x:int,y:string>>>.y")


def _add_text():
    _add(
        "string",
        """concat(<<string>>, <<printable>>); (<<string>> || <<text>>); concat_ws(<<a pad>>, <<string>>, <<text>>);
        concat_ws(',', <<array<string>>>); elt(<<small>>, <<string>>, <<string>>); substr(<<text>>, <<small>>);
        substring(<<printable>>, <<small>>, <<small>>); substr(<<string>>, <<up to int>>, <<int>>);
        substring_index(<<string>>, <<a word>>, <<small>>); trim(<<text>>); ltrim(<<text>>); rtrim(<<text>>);
        upper(<<string>>); lcase(<<string>>); initcap(<<text>>);
        reverse(<<text>>); lpad(<<text>>, <<count>>, <<a pad>>);
        rpad(<<printable>>, <<count>>, <<string>>); repeat(<<string>>, <<small>>);
        space(<<int>> % 5); chr(<<int>> % 90 + 270);
        replace(<<string>>, <<a word>>, <<string>>); translate(<<text>>, <<string>>, <<string>>);
        regexp_replace(<<string>>, <<regex>>, <<replacement>>); regexp_extract(<<string>>, <<regex with a group>>, 1);
        hex(<<integer>>); hex(<<string>>); hex(<<binary>>); base64(<<binary>>); decode(<<binary>>, 'ISO-8859-1');
        md5(<<string>>); sha1(<<text>>); sha2(<<string>>, 224);
        format_number(<<floating>>, <<count>>); format_number(<<decimal>>, 1);
        printf('%5s-%d', <<string>>, <<integer>>); printf('%.2f', <<floating>>);
        mask(<<string>>); mask_hash(<<string>>);
        mask_first_n(<<string>>, <<count>>); mask_show_last_n(<<string>>, <<count>>); soundex(hex(<<string>>));
        get_json_object(concat('{"k":[1,"', <<string>>, '"]}'), <<json path>>);
        parse_url(concat('http://h/p?k=', <<string>>), <<url part>>);
        xpath_string(concat('<a>', <<string>>, '</a>'), 'a')""",
    )
    _add("varchar", "upper(<<varchar>>); lower(<<varchar>>); concat(<<varying varchar>>, <<varchar>>)")
    _add("binary", "encode(<<string>>, 'UTF-8'); unhex(hex(<<string>>)); unbase64(base64(<<binary>>))")
    _add(
        "int",
        """length(<<text>>); char_length(<<string>>); octet_length(<<string>>);
        ascii(<<text>>); instr(<<text>>, <<string>>);
        locate(<<string>>, <<string>>, <<small>>); find_in_set(<<string>>, <<string>>);
        field(<<string>>, <<string>>, 'a');
        levenshtein(<<string>>, <<string>>); hash(<<number>>);
        hash(<<string>>, <<int>>); hash(<<date>>, <<boolean>>)""",
    )
    _add("bigint", "crc32(<<string>>)")
    _add("boolean", "(<<text>> LIKE <<like pattern>>); (<<string>> RLIKE <<regex>>); (<<string>> NOT LIKE <<string>>)")
    _add("array<string>", "split(<<string>>, <<regex>>); map_keys(str_to_map(nvl(<<string>>, 'k:v')))")


def _add_dates():
    for name in ["year", "quarter", "month", "weekofyear", "day", "dayofweek"]:
        _add("int", f"{name}(<<time>>)")
    _add("int", "hour(<<timestamp>>); minute(<<timestamp>>); second(<<timestamp>>); datediff(<<time>>, <<time>>)")
    _add("bigint", "unix_timestamp(<<time>>); to_unix_timestamp(cast(<<time>> AS STRING), <<time pattern>>)")
    _add("double", "months_between(<<time>>, <<time>>)")
    # The steps are short, since Hive goes wrong past the year 9999.
    _add("date", "to_date(<<time>>); date_add(<<time>>, <<up to smallint>>); date_sub(<<time>>, <<small>>)")
    _add("date", "to_date(add_months(<<time>>, <<tinyint>>)); (<<date>> + INTERVAL '1-2' YEAR TO MONTH)")
    _add(
        "timestamp",
        """from_utc_timestamp(<<timestamp>>, <<zone>>); to_utc_timestamp(<<timestamp>>, <<zone>>);
        (<<time>> + INTERVAL '1 2:3:4.5' DAY TO SECOND); (<<timestamp>> - INTERVAL '13' MONTH);
        floor_hour(<<timestamp>>); floor_week(<<timestamp>>); floor_quarter(<<timestamp>>)""",
    )
    _add(
        "string",
        """date_format(<<time>>, <<time pattern>>); from_unixtime(<<up to int>>);
        from_unixtime(<<int>>, <<time pattern>>);
        add_months(<<time>>, <<small>>); last_day(<<time>>);
        next_day(<<time>>, <<weekday>>); trunc(<<time>>, <<unit>>)""",
    )


_add_choices()
_add_comparisons()
_add_arithmetic()
_add_casts()
_add_logic()
_add_collections()
_add_text()
_add_dates()
