"""The functions of dates and times, and text as they and the casts read it."""

from differential.suite import Suite, Table, lines, rows

TEXTS = Table(
    "time_texts",
    "s STRING",
    rows(
        *lines("""
            2024-02-29
            2024-02-29 13:14:15.123456789
            2024-2-9 3:4:5
            2020-02-30
            2021-13-45 25:61:61
            2020-01-01 24:00:00
            2020-00-00
            2020--1-05 -1:00:00
            0000-00-00
            0000-00-00 00:00:00
            20-01-02
            12020-01-02 03:04:05
            -44-03-15
            -0-03-15
            +2020-01-02
            2020-001-02
            0001-01-02
            1500-03-01 01:02:03
            1582-10-10
            1582-10-15
            1969-12-31 23:59:59.5
            9999-12-31 23:59:59
            2020-01-05 10:11
            2020-01-05 10
            2020-01-05  10:11:12
            2020-01-05 10:11:12.
            2020-01-05 10:11:12.1234567891234
            2020-01-05 10:11:12,123
            2020-01-05 10:11:12 PM
            2020-01-05 星期日
            2020-01-05x
            2020-01-05T10:11
            2020-01-05t10:11:12.5
            2020-01-05T10:11:12.
            2020-1-5T10:11:12
            2020-02-30T10:11:12
            2020-01-05T10:11:12Z
            2020-01-05T10:11:12.000+08:00
            2020-01-05T10:11:12.123456789Z
            2020-01-05Z
            2020-01-05+08:00
            2020-01-05 10:11:12Z
            2020-01-05 10:11:12.5 UTC
            2020-01-05 10:11:12+08
            2020-01-05 10:11:12 +0800
            2020-01-05 10:11:12 +8:00
            2020-01-05 10:11:12.123+08:00
            2020-01-05 10:11:12.1234+08:00
            2020-01-05 10:11:12.1234567891 GMT-08:00
            2020-01-05 10:11:12 +19:00
            2020-01-05 10:11:12 CST
            2020-01-05 10:11:12 PRC
            2020-02-30 10:11:12 Asia/Shanghai
            2020-03-08 02:30:00 America/New_York
            2020-01-05 24:00:00 UTC
            2020-01-05 10:61:12 UTC
            2020/01/05
            20200105
            2020年1月5日
            ２０２０-０１-０５ １０:１１:１２
            10:11:12
            2020-01
            \\N
        """),
        "  2020-01-05 10:11:12 ",
        "",
    ),
)

TIMES = Table(
    "times",
    "s STRING, v VARCHAR(30), c CHAR(25), d DATE, t TIMESTAMP, n INT, unit STRING, weekday STRING, zone STRING",
    rows(
        *(
            f"{time}|{time}|{time[:19]}|{time[:10]}|{time}|{rest}"
            for time, rest in [
                ("2024-02-29 13:14:15.123456789", "12|MM|MO|Asia/Shanghai"),
                ("2023-02-28 00:00:00", "1|YY|tue|GMT+8"),
                ("2020-01-30 23:59:59.999", "1|Q|WEDNESDAY|GMT-03:30"),
                ("2021-01-03 12:00:00", "-14|MONTH|Sunday|PRC"),
                ("2019-12-30 06:30:00", "0|QUARTER|thur|UTC+8"),
                ("2020-03-08 02:30:00", "-1|YEAR|fr|America/New_York"),
                ("2020-11-01 01:30:00", "400|MON|sat|PST"),
                ("1988-07-01 12:00:00", "-400|YYYY|m|CTT"),
                ("1969-12-31 23:59:59.5", "2|mm|su|Asia/Kolkata"),
                ("1900-02-28 01:02:03", "48|DD||Asia/Shanghai"),
                ("2150-07-31 01:02:03", "7||星期一|Europe/London"),
                ("1582-11-10 01:02:03", "-1|年|MON|nowhere"),
                ("1500-03-01 01:02:03", "1200|MM|MON|+08:00"),
                ("0100-01-01 00:00:00", "3|YY|MON|"),
                ("9998-12-31 23:59:59", "30|Q|MON|EST"),
                ("2000-01-01 00:00:00", "\\N|\\N|\\N|\\N"),
            ]
        ),
        "\\N|\\N|\\N|\\N|\\N|1|MM|MO|UTC",
    ),
)

_PARTS = ["year", "quarter", "month", "weekofyear", "day", "dayofmonth", "dayofweek", "hour", "minute", "second"]
_UNITS = ["year", "quarter", "month", "week", "day", "hour", "minute", "second"]

_OF_ANY = [
    *(f"{part}({{0}})" for part in _PARTS),
    *lines("""
        to_date({0})
        cast({0} as date)
        if(year({0}) > 9999, NULL, cast({0} as timestamp))
        date_add({0}, 1)
        datediff({0}, '2020-01-01')
        add_months({0}, 1)
        months_between({0}, '2020-01-31 10:00:00')
        last_day({0})
        next_day({0}, 'Mon')
        trunc({0}, 'MM')
        unix_timestamp({0})
        date_format({0}, 'yyyy-MM-dd HH:mm:ss.SSS')
    """),
]

_OF_COLUMNS = lines("""
    date_add({0}, n)
    date_sub({0}, n)
    datediff(d, date_add({0}, n))
    add_months({0}, n)
    add_months({0}, n, 'yyyy/MM/dd HH:mm:ss.SSS')
    months_between('2024-04-30', {0}, false)
    next_day({0}, weekday)
    trunc({0}, unit)
    to_unix_timestamp({0}, 'yyyy-MM')
    from_utc_timestamp({0}, zone)
    to_utc_timestamp({0}, zone)
""")

_OTHERS = [
    *(f"floor(t to {unit})" for unit in _UNITS),
    *(f"extract({part} from t)" for part in [*_UNITS, "dayofweek", "days"]),
    *lines("""
        floor_day(t)
        floor_quarter(t)
        floor(floor(t to hours) to month)
        date_add(d, 1Y)
        date_sub(d, -2S)
        date_add(d, 3000000)
        date_sub(d, 800000)
        date_add('2020-01-01', 2147483647)
        add_months(d, NULL)
        add_months(d, 1, cast(NULL as string))
        add_months(d, -30000, 'G y-M-d')
        months_between(t, d, true)
        months_between(t, add_months(t, n))
        months_between('1997-02-28 10:30:00', '1996-10-30')
        next_day(d, cast('tu' as char(2)))
        next_day(d, NULL)
        trunc(d, cast('YY' as varchar(5)))
        dayofweek(n)
        weekofyear(n)
        year(NULL)
        to_date(NULL)
        last_day(NULL)
        datetime_legacy_hybrid_calendar(d)
        datetime_legacy_hybrid_calendar(t)
        from_utc_timestamp(t, 'Australia/Lord_Howe')
        to_utc_timestamp(t, 'America/Sao_Paulo')
        from_utc_timestamp(t, 'GMT+0530')
        from_utc_timestamp(t, 'GMT+25')
        from_utc_timestamp(t, 'asia/shanghai')
        from_utc_timestamp(t, NULL)
        from_utc_timestamp(n * 1000000L, 'GMT+8')
        from_utc_timestamp(n + 0.25, 'CST')
        from_unixtime(n)
        from_unixtime(n * 1000000000L, 'G yyyy-MM-dd')
        from_unixtime(unix_timestamp(t), 'yyyyMMdd')
        from_unixtime(1600000000123)
        from_unixtime(9223372036854775807)
        from_unixtime(NULL)
        date '2020-02-30'
        timestamp '2020-02-30 25:00:00'
        d = '2023-02-28 10:00:00'
        t >= '2021-01-03 12:30'
        current_date = to_date(current_timestamp)
        unix_timestamp() - unix_timestamp(current_timestamp) between -54000 and 54000
    """),
]

SUITE = Suite(
    {
        TEXTS: [call.format("s") for call in _OF_ANY],
        TIMES: [call.format(column) for call in _OF_ANY + _OF_COLUMNS for column in "svcdt"] + _OTHERS,
    }
)
