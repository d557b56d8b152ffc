"""A little of everything."""

from differential.source import SRC
from differential.suite import Suite, each

NUMBERS = ["t", "i", "l", "f", "d", "m", "w"]

EXPRESSIONS = {
    "literals": "1; -2147483648; 2147483648; 9223372036854775808; 1.50; 0.001; 100.0; 1e3; 1Y; 2S; 3L; 4.5D; 6.70BD;"
    " 'a\\101b'; \"it's\"; true; NULL; DATE '2020-01-02'; TIMESTAMP '2020-01-02 03:04:05.60'",
    "arithmetic": "; ".join(f"{x} {op} {y}" for op in "+-*/%" for k, x in enumerate(NUMBERS) for y in NUMBERS[k:]),
    "more arithmetic": "m + 1; m * 1.5; m / 3; 1 / 3.0; i / 2; n + 1; i div 2; l div 7; -i; -m; -d; +t; abs(i); abs(m);"
    " abs(d); i & 5; l | t; i ^ l; ~i; i + NULL; 1.1 + 2.22",
    "casts": "; ".join(
        f"cast({x} as {type})"
        for x in [*NUMBERS, "n", "b"]
        for type in ["tinyint", "int", "bigint", "float", "double", "decimal(5,1)", "string", "boolean"]
    ),
    "time casts": "cast(ts as date); cast(dt as timestamp); cast(ts as string); cast(dt as string); cast(ts as bigint);"
    " cast(ts as double); cast(n as date); cast(n as timestamp); cast(t as timestamp); cast(m as timestamp)",
    "text casts": "cast(s as varchar(2)); cast(s as char(3)); cast(c as string); cast(i as varchar(3));"
    " cast(cast(s as binary) as string)",
    "comparisons": "i = l; i < d; m >= 12.5; n = 12; n > 11; s = 'Hello'; s < 'a'; v = s; c = 'ab'; v = 'abc'; t = 300;"
    " t < 300; i = 7.0; i = 7.5; i = '7'; l > 1e18; f = 1.5; dt = '2024-02-29'; dt < ts; ts > '2000-01-01'; b = true;"
    " i <> 7; i <=> NULL; i <=> 7; i between 0 and 7; s not between 'A' and 'Z'; i in (7, 0); i not in (7, NULL);"
    " s in ('Hello', ''); l in (i, 42); d in (7, 2.25); m in (12.5, 7); i is null; a is not null",
    "logic": "b and i > 0; b or i > 0; not b; if(b, i, l); if(b, s, i); coalesce(s, n); nvl(i, -1); coalesce(m, i);"
    " case when i > 0 then 'p' when i < 0 then 'n' end; case i when 7 then 1 else 2 end",
    "strings": "concat(s, n); concat(i, '-', m, d); s || v; concat_ws('-', s, NULL, n);"
    " concat_ws(',', array('a', 'b'), s);"
    " substr(s, 2); substr(s, 2, 2); substr(s, -3, 2); substr(s, 0, 1); substr(s, 9); substr(s, -9); substr(s, 1, -1);"
    " substr(l, 2, 3); length(s); length(c); trim(s); ltrim(s); rtrim(s); upper(s); lower(s); upper(c);"
    " reverse(s); lpad(s, 7, '*汉'); rpad(s, 7, 'ab'); lpad(s, 2, 'x'); lpad(i, 4, '0'); hex(s); hex(i); hex(l);"
    " hex(unhex(n)); s like 'H%'; s like '%l_'; s like '__é%'; s like 'a\\\\%b\\\\_c'; s like ''; s not like '%x'",
    "patterns": "s rlike '^H.l+'; s regexp '\\\\s'; s rlike ''; split(s, 'l'); split(s, ''); split(n, '[-.]');"
    " regexp_replace(s, '(l+)|汉', '<$0>'); regexp_replace(s, 'x*', '-'); regexp_extract(n, '(\\\\d+)\\\\.(.)', 2);"
    " regexp_extract(s, '(.)l')",
    "encodings": "md5(s); md5(v); hex(encode(s, 'UTF-8')); decode(encode(n, 'US-ASCII'), 'ISO-8859-1');"
    " from_utc_timestamp(if(id = 3, NULL, ts), 'Asia/Shanghai'); to_utc_timestamp(ts, 'GMT+8')",
    "dates": "year(dt); month(dt); day(dt); year(ts); day(ts); hour(ts); minute(ts); second(ts); to_date(ts);"
    " year(n); to_date(n); year('2020-03-04 05:06:07'); hour('2020-03-04 05:06:07')",
    "collections": "a; p; r; a[0]; a[1]; a[9]; p['k']; p['no']; r.x; r.y; size(a); size(p); map_keys(p); map_values(p);"
    " array(i, l); array(s, NULL); array(a, a)[1][0]; map('k', i, 'k', 2); struct(i, s); named_struct('Z', r).z.y;"
    " array(r, r).x; array(m, 1); array(ts); array(dt); if(b, a, array(0)); map(1, c)",
}

QUERIES = [
    "SELECT count(*), count(i), count(DISTINCT i), sum(i), sum(t), sum(m), sum(f), avg(i), min(s), max(ts),"
    " max(c) FROM src",
    "SELECT b, i > 0, count(*) k, sum(l) FROM src GROUP BY b, i > 0 HAVING k > 0 ORDER BY 1 DESC, 2",
    "SELECT b, avg(m), avg(w), avg(d) FROM src WHERE id <> 2 GROUP BY b ORDER BY b",
    "SELECT count(*), sum(i), max(s) FROM src WHERE id < 0",
    "SELECT DISTINCT b FROM src ORDER BY b",
    "SELECT id, rank() OVER (ORDER BY i), dense_rank() OVER (ORDER BY i), ntile(4) OVER (ORDER BY i, id),"
    " sum(t) OVER (ORDER BY i), avg(m) OVER (PARTITION BY id = 3) FROM src ORDER BY id",
    "SELECT id, row_number() OVER w, lag(s, 1, 'none') OVER w, lead(i) OVER w, first_value(s) OVER w,"
    " avg(t) OVER (PARTITION BY b ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)"
    " FROM src WINDOW w AS (PARTITION BY b ORDER BY id) ORDER BY id",
    "SELECT x.id, y.id FROM src x LEFT JOIN src y ON x.i = y.l AND y.id > 4 AND x.b WHERE x.id <> 3 ORDER BY 1, 2",
    "SELECT x.id, y.id FROM src x RIGHT JOIN src y ON x.i = y.l AND y.id > 4 WHERE x.id IS NULL ORDER BY 1, 2",
    "SELECT x.id, y.id FROM src x FULL JOIN src y ON x.s = y.v AND x.id < 2 WHERE nvl(y.id, 6) > 4 ORDER BY 1, 2",
    "SELECT x.id FROM src x LEFT SEMI JOIN src y ON x.i = y.t ORDER BY 1",
    "WITH q AS (SELECT id, i FROM src WHERE b) SELECT * FROM (SELECT id, i FROM q UNION ALL SELECT 9, 1L) u"
    " WHERE i > 0 ORDER BY id DESC LIMIT 1, 2",
    "SELECT * FROM (SELECT id FROM src ORDER BY s DESC LIMIT 3) q WHERE id > 1 ORDER BY id",
]


SUITE = Suite({SRC: each("\n".join(EXPRESSIONS.values()))}, QUERIES)
