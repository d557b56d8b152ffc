"""A table with a column of each type, and ordinary, extreme, empty, NULL and non-ASCII values."""

from differential.suite import Table, rows

_COLUMNS = (
    "id INT, t TINYINT, i INT, l BIGINT, f FLOAT, d DOUBLE, m DECIMAL(10,2), w DECIMAL(38,10), s STRING, n STRING,"
    " v VARCHAR(8), c CHAR(4), b BOOLEAN, dt DATE, ts TIMESTAMP, a ARRAY<INT>, p MAP<STRING,INT>,"
    " r STRUCT<x:INT,y:STRING>"
)

_LINES = [
    "1|1|7|42|1.5|2.25|12.50|3.1415926535|Hello|12|abc|ab|true|2024-02-29|2024-02-29 13:14:15.123456789"
    "|1,2,3|k:1,j:2|5,e",
    "2|-128|-2147483647|-9223372036854775808|-0.1|-1e300|-0.05|-12345678901234567890.987654321|"
    "汉字é x|-3.9|汉|abcd|false|1969-12-31|1969-12-31 23:59:59.5|\\N,4|k:\\N|\\N,z",
    "3|127|2147483647|9223372036854775807|3e38|1e-7|99999999.99|0.0000000001|  pad  |2024-01-05|12|a|true|9999-12-31|"
    "9999-12-31 23:59:59|9|z:0|1,",
    "4|0|0|0|0|0|0|0||x|||false|1970-01-01|1970-01-01 00:00:00|||0,o",
    "5" + "|\\N" * 17,
    "6|7|7|7|7|7|7|7|a%b_c|300|Hello|7|true|2000-01-01|2000-01-01 00:00:00|7,7|7:7|7,7",
]

SRC = Table("src", _COLUMNS, rows(*_LINES))
