"""Java's date patterns, printing and parsing."""

import random

from differential.suite import Suite, Table, lines, rows

_NUMERIC_LETTERS = "yYMLwWDdFuHkKhmsS"
_LETTERS = _NUMERIC_LETTERS + "GEazZX"

MOMENTS = Table(
    "moments",
    "t TIMESTAMP",
    rows(
        *lines("""
            2001-07-04 12:08:56.235
            2019-12-29 00:00:00.007
            2021-01-01 23:59:59.999999999
            2022-12-31 11:00:00
            1969-12-31 23:59:59.5
            1582-10-15 13:00:00
            1582-12-31 13:00:00
            0001-01-01 00:00:00
            0999-09-09 09:09:09
            9999-12-31 23:59:59
            \\N
        """)
    ),
)

_PRINTED = [
    *("|".join(letter * width for width in range(1, 4 if letter == "X" else 6)) for letter in _LETTERS),
    *lines("""
        yyyy年MM月dd日 HH时mm分ss秒
        YYYY-ww
        yyyy-MM-dd'T'HH:mm:ss.SSSXXX
        hh 'o''clock' a, ''yy
        'y'y'' 'open
        yyyy-MM-ddTHH
        XXXX
        yyyy-mm-DD hh:MM:SS
    """),
    "",
]

_TYPED = lines("""
    20200105|yyyyMMdd
    2020015|yyyyMMdd
    202001|yyyyMMdd
    2020-01-05|yyyyMMdd
    20200105101112|yyyyMMdd
    20200105101112123|yyyyMMdd
    2020010510111212345678901234567|yyyyMMdd
    20200105101112123|yyyyMMddHHmmssSSS
    2020-01-05|yyyy-MM-dd HH:mm:ss
    2020-01-05 10:11:12 and more|yyyy-MM-dd
    2020-02-30 25:61:61|yyyy-MM-dd HH:mm:ss
    2020- 1-  5|yyyy-MM-dd
    2020 0105|yyyyMMdd
    2020-01-05 10:11:12.123456|yyyy-MM-dd HH:mm:ss.SSSSSS
    1969-12-31 23:59:59.5|yyyy-MM-dd HH:mm:ss.S
    2020-06-15|YYYY-MM-dd
    2020-06-15|yyyy-mm-dd
    2020-06-15|yyyy-MM-DD
    2020-06-15 12:00|yyyy-MM-dd hh:mm
    2020-06-15 12:00 am|yyyy-MM-dd hh:mm a
    2020-06-15 03:00 PM|yyyy-MM-dd HH:mm a
    2020-06-15 03:00 p|yyyy-MM-dd hh:mm a
    2020-53-4|YYYY-ww-u
    2021-01|yyyy-ww
    2020年1月5日 8时|yyyy年M月d日 H时
    2020年1月|yyyy年M月d日
    ２０２００１０５|yyyyMMdd
    2020-1E1-5|yyyy-MM-dd
    99-01-05|yy-MM-dd
    20-01-05|y-MM-dd
    20-01-05|yyyy-MM-dd
    2020-01-05|yy-MM-dd
    -5-01-05|yy-MM-dd
    0000-00-00|yyyy-MM-dd
    1582-10-10|yyyy-MM-dd
    1500-02-29|yyyy-MM-dd
    44 BC|y G
    44 b|y G
    2147483647-01-01|yyyy-MM-dd
    05/jan/2020:10:11:12 +0800|dd/MMM/yyyy:HH:mm:ss Z
    5 September 2020|d MMM yyyy
    5 Sept 2020|d MMMM yyyy
    5  Sep 2020|d MMM yyyy
    Tue, 3 Mar 2020 10:00:00 GMT|EEE, d MMM yyyy HH:mm:ss z
    2020 GMT+8:00|yyyy z
    2020 GMT+0800|yyyy z
    2020 gmt-08:30|yyyy Z
    2020 +08:00|yyyy Z
    2020 Asia/Shanghai|yyyy z
    2020 Z|yyyy Z
    2020-01-05T10:11:12Z|yyyy-MM-dd'T'HH:mm:ssX
    2020-01-05T10:11:12+05:30|yyyy-MM-dd'T'HH:mm:ssX
    2020-01-05T10:11:12+0530|yyyy-MM-dd'T'HH:mm:ssXX
    2020-01-05T10:11:12-05:30|yyyy-MM-dd'T'HH:mm:ssXXX
    2020-01-05T10:11:12+0530|yyyy-MM-dd'T'HH:mm:ssXXX
    2020-01-05T10:11:12+24|yyyy-MM-dd'T'HH:mm:ssX
    2020-01-05T10:11:12.000Z|yyyy-MM-dd'T'HH:mm:ss.SSS'Z'
    10:11|HH:mm
    |yyyy
    2020|
    \\N|yyyy
    2020|\\N
""")

# Hive keeps the zone that one row names for the rows after it, so each of these is a call of its own.
_WITH_ZONE_NAMES = lines("""
    Tue Mar 03 10:00:00 CST 2020|EEE MMM dd HH:mm:ss zzz yyyy
    2020  GMT+08:00|yyyy z
    2020 pdt|yyyy z
    2020 PETT|yyyy z
    2020 China Standard Time|yyyy zzzz
""")


def drawn(draw):
    """Some fields in any order, with values in and out of range."""
    words = {"E": ["Mon", "sunday", "SAT"], "a": ["AM", "pm"], "G": ["AD", "AD", "BC"], "Z": ["-0130", "UTC"]}
    text = pattern = ""
    for letter in draw.sample(_NUMERIC_LETTERS + "EEaGZ", draw.randint(1, 6)):
        if pattern.endswith(letter):
            continue
        gap = draw.choice(["", " ", "-", "/", "/"])
        numbers = ["2020", "1999", "1581", "07", "3"] if letter in "yY" else ["1", "02", "5", "12", "24", "0", "-3"]
        text += draw.choice(words.get(letter, numbers)) + gap
        pattern += letter * (4 if letter in "yY" else draw.randint(1, 2)) + gap
    return f"{text}|{pattern}"


_DRAW = random.Random(1)
WRITTEN = Table("written", "s STRING, p STRING", rows(*_TYPED, *(drawn(_DRAW) for _ in range(400))))


SUITE = Suite(
    {
        MOMENTS: [f'date_format(t, "{pattern}")' for pattern in _PRINTED]
        + ["unix_timestamp('{}', '{}')".format(*case.split("|")) for case in _WITH_ZONE_NAMES],
        WRITTEN: [
            "concat(s, ' as ', p, ': ', nvl(unix_timestamp(s, p), 'none'))",
            "from_unixtime(1600000000L * length(s) - 20000000000, p)",
        ],
    }
)
