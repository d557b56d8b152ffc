"""Intervals, and sums and differences of times."""

from differential.suite import Suite, Table, lines, rows

SPANS = Table(
    "spans",
    "id INT, d DATE, t TIMESTAMP, n INT, ym STRING, ds STRING",
    rows(
        "1|2024-01-31|2024-02-29 13:14:15.123456789|1|1-6|2 03:04:05.6",
        "2|2020-03-31|1999-12-31 23:59:59.5|-13|-0-11|-0 00:00:00.000000001",
        "3|1582-11-10|1969-12-31 23:59:59|-1| +10-0 |1 2:3:400.1234567899",
        "4|9000-12-31|1500-03-01 00:00:00|400|1-12|1 24:00:00",
        "5|1970-01-01|1970-01-01 00:00:00|0|一年|1 2:3:4.",
        "6|2024-01-31|2024-02-29 00:00:00|1||",
        "7|\\N|\\N|\\N|\\N|\\N",
    ),
)

_UNITS = ["year", "month", "day", "hour", "minute", "second"]

_EXPRESSIONS = [
    *(f"interval {amount} {unit}" for unit in _UNITS for amount in ["'-3'", "25", "(n)"]),
    *(f"{time} {sign} interval (n) {unit}" for time in "dt" for sign in "+-" for unit in _UNITS),
    *(f"{part}(interval_year_month(ym))" for part in _UNITS[:2]),
    *(f"extract({part} from {span})" for part in _UNITS[2:] for span in ["interval_day_time(ds)", "d - t"]),
    *lines("""
        d + 3 days
        d - '2' months
        d + (1) year
        -1 day
        - interval '1-2' year to month
        + interval '1' hours
        -interval_day_time(ds)
        interval '-1-2' years to months
        '1 2:3:4.5' day to second
        interval ('1 2:3:4.5') day to second
        interval 1.5 second
        interval '-0.0000000019' seconds
        interval (n * 1.5) second
        interval (n + 1L) day
        interval (cast(n as string)) minute
        interval '2147483647' day
        interval_year_month(ym)
        interval_day_time(ds)
        interval_day_time(cast(ds as varchar(30)))
        interval_year_month(interval '1' year)
        interval_year_month(ym) + d
        interval_year_month(ym) + t
        interval_day_time(ds) + d
        t - interval_day_time(ds)
        interval_year_month(ym) - interval '1' month
        interval_year_month(ym) + interval_year_month(ym)
        interval_day_time(ds) + interval '1' day - interval '0.7' second
        d - date '2020-01-01'
        d - t
        t - d
        t - timestamp '2020-01-01 00:00:00.75'
        d - t > interval '0' day
        interval_year_month(ym) = interval '18' month
        interval_year_month(ym) < interval '1' year
        interval (n) day <=> interval '24' hour
        interval (n) day between interval '0' day and interval '2' day
        interval (n) day in (interval '1' day, interval '0' hour)
        interval (n) day is null
        if(n > 0, interval (n) day, interval '1' hour)
        coalesce(interval_year_month(ym), interval '0' year)
        d + if(n > 0, interval '1' month, NULL)
        array(interval (n) day)
        named_struct('a', interval (n) year)
        map(interval '1' year, n)
        to_date(d + interval '36' hour)
    """),
]

SUITE = Suite(
    {SPANS: _EXPRESSIONS},
    lines("""
        SELECT (1 + 2) hours, 3L day, (-4) month, (id) year FROM spans
        SELECT id, d - t AS gap FROM spans ORDER BY gap, id
        SELECT interval (n) month, count(*) FROM spans GROUP BY interval (n) month
        SELECT min(d - t), max(interval (n) month) FROM spans
        SELECT id FROM spans WHERE t BETWEEN d AND d + interval '1' month
    """),
)
