"""Literals, casts, comparisons and common types, for every pair of types."""

from itertools import combinations_with_replacement, permutations

from differential.generator.values import TABLE
from differential.suite import Suite, Table, each, rows

NUMBERS = ["t", "sm", "i", "l", "f", "d", "m", "w"]
TEXTS = ["n", "v", "c"]
TIMES = ["dt", "ts"]
NUMBER_TYPES = ["TINYINT", "SMALLINT", "INT", "BIGINT", "FLOAT", "DOUBLE", "DECIMAL(6,2)", "DECIMAL(38,18)"]
TEXT_TYPES = ["STRING", "VARCHAR(5)", "CHAR(5)"]

LITERALS = each("""
    2147483647; -2147483647; -2147483648; -9223372036854775808; 9223372036854775807L; -127Y; 32767S; 007; 0.0; 0.050
    1.; 100BD; 1e2BD; 1.5e-3BD; 0.1D; 1E-400; 99999999999999999999999999999999999999
    100000000000000000000000000000000000000
    0.12345678901234567890123456789012345678901; 1234567890123456789012345678901234567.95
    9.999999999999999999999999999999999999999
    NULL + NULL; -NULL; t + NULL; f + NULL; m + NULL; n + NULL; NULL / 2; i & NULL; m + 1.50; m * 0.05; m % 3; m / 10
    10 / 4.0; 1.5 * 10; round(2.5, 2); cast(0 AS DECIMAL(10,2)); trunc(12.345, 2); cast('1.50' AS DECIMAL(10,4))
    m + cast(1.5 AS DECIMAL(10,4)); m * cast(2 AS DECIMAL(10,4)); m + (1 + 1); x * x; x / w; w / x; x % w; x + x; x - w
""")

PRINTED = each("""
    1e7; 9999999.999D; 0.001D; 0.00099D; 1e23; 2e23; 8.41e21; 4.9e-324; 1.7976931348623157e308; 2.2250738585072014e-308
    1 / 16777216; 1.0e19 + e; 282879384806159000D; cast(1e10 AS FLOAT); cast(16777216 * i AS FLOAT); cast(e AS FLOAT)
    1 / 9007199254740992; 18446744073709551616D * j; f / 3; cast(f / 3 AS FLOAT); cast(1 / l AS FLOAT)
""")

CASTS = [
    *(f"cast({x} AS {type})" for x in [*NUMBERS, *TEXTS, "b", "ts"] for type in [*NUMBER_TYPES, "BOOLEAN"]),
    *(f"cast({x} AS {type})" for x in [*NUMBERS, *TEXTS, *TIMES, "b", "s", "bn"] for type in TEXT_TYPES),
    *(
        f"cast({x} AS TIMESTAMP)"
        for x in ["t", "sm", "i", "e", "m", "b", "dt", "n", "f % 1e6", "w % 1000", "l % 100000"]
    ),
    *(f"cast(dt AS {type})" for type in ["INT", "BIGINT", "DOUBLE", "BOOLEAN"]),
    *(f"hex(cast({x} AS BINARY))" for x in [*TEXTS, "s", "bn"]),
    *(f"udfto{type}(d)" for type in ["boolean", "byte", "short", "integer", "long", "float", "double", "string"]),
    *each("cast(ts AS DATE); cast(n AS DATE); int(n); double(n); string(i); bigint(m); boolean(t)"),
]

# As a CAST would find them in text.
SPELLINGS = Table(
    "spellings",
    "s STRING",
    rows(
        *each("+7; -0; 007; 7.; .5; -.5; 1.9; -1.9; 1.2.3; 1.x; 1e3; 1E+2; 1e-2; 1e; e1; .; -; +"),
        *each("1d; 1.5F; 7L; 0x1F; 0x1p3; 1,000; 1_0; ١٢; ７"),
        *each("127; 128; -129; 32768; 2147483648; 9223372036854775807; 9223372036854775808; -9223372036854775808"),
        *each("NaN; nan; Infinity; -Infinity; inf; 1e400; 1e-400"),
        *each("9999.995; 0.005; -0.005; 1e39; 1e-99; 1 2; null; NULL"),
        *each("true; TRUE; false; False; no; OFF; 0; 00; f; yes"),
        *[" 7", "7 ", " 1.5 ", " ", "", " false", "0." + "1" * 50, "1" * 38, "1" * 39, "0" * 50 + "1"],
    ),
)

# Hive refuses to compare a BIGINT with text.
COMPARABLE = [
    *combinations_with_replacement([*NUMBERS, "x"], 2),
    *combinations_with_replacement([*TEXTS, "s"], 2),
    *((number, text) for number in NUMBERS if number != "l" for text in TEXTS),
    *((other, number) for other in ["b", "ts", "dt"] for number in ["t", "l", "d", "m"]),
    *(("b", "b"), ("b", "n"), ("b", "ts"), ("dt", "ts"), ("dt", "n"), ("ts", "n"), ("bn", "bn"), ("d", "e")),
]

COMPARISONS = [
    # Hive makes NULL of x, which is long, on its way to a DOUBLE.
    *(f"{a} {op} {b}" for a, b in COMPARABLE if (a, b) not in [("f", "x"), ("d", "x")] for op in ["=", "<"]),
    *each("""
    i = 'x'; i <> 'x'; i < 'x'; i + 0 = 'x'; i = ''; NOT (i = '')
    i = '7.0'; i = ' 7'; '7' = i; d = 'x'; m = 'x'; t = 300
    f = -0.1; f = '-0.1'; f + 0 = -0.1; f > 1234.567; m = '12.5'; m = 12.5D; m < '1e3'; i = 7.0; i < 7.5; t > -300
    l = '9223372036854775806'; l = 9223372036854775806D; w > 0.00000000001234
    x > 0.1234567; x = cast(w AS DECIMAL(38,20))
    c = 'ab  '; c > 'ab '; v = 'ab'; v = 'ab '; b = 'true'; b = 1
    b = '1'; e = e; e > 1e308; d = 0; d < 0; d >= 0; ts > 7
    dt < '2024-02-29 01:00:00'; dt = '2024-2-29'; ts = '2000-01-31'; dt > 2000; i = NULL; `==`(i, 7); `!=`(i, 7); `!`(b)
    i <=> NULL; i <=> j; n <=> NULL; i <=> 'x'; e <=> e; x <=> w; j IS DISTINCT FROM t; j IS NOT DISTINCT FROM NULL
    i BETWEEN NULL AND 3; i NOT BETWEEN NULL AND 3; i BETWEEN 8 AND NULL; i BETWEEN j AND 5; n BETWEEN 1 AND 10
    i BETWEEN '1' AND '9'; f BETWEEN -0.1 AND -0.1; c BETWEEN 'ab' AND 'ab '; i BETWEEN 0.5 AND 7.5; x BETWEEN w AND 8
    dt BETWEEN '1970-01-01' AND '2024-02-29 01:00:00'; e BETWEEN 0 AND 1e308
    i IN (7, '8'); i IN (7.0, 8); i IN (7.5, 0); t IN (300, 1)
    f IN (-0.1, 7); f IN (-0.1D, 7); m IN (7, 12.5); i IN (7, NULL)
    i IN (NULL, 7); c IN ('ab ', '7'); v IN ('ab', '12'); n IN ('-3.9', 7)
    l IN (i, 42, t); e IN (e, f); w IN (0.00000000001, 7)
    b IN (true); dt IN ('2024-02-29', '1970-01-01'); 7 IN (i, j); NULL IN (1, 2); s IN ('汉字é x', '')
    (i, n) IN ((7, '12'), (0, 'y')); struct(i, n) NOT IN (struct(7, '7'))
    (i, j) IN ((j, i), (i, j)); (i, j) IN ((7, t))
    """),
]

MIXABLE = [
    *permutations([*NUMBERS, "x"], 2),
    *permutations([*TEXTS, "s"], 2),
    *permutations(TIMES),
    *(("s", other) for other in [*NUMBERS, *TIMES]),
]

COMMON_TYPES = [
    *(f"if(b, {a}, {b})" for a, b in MIXABLE),
    *(f"greatest({a}, {b})" for a, b in combinations_with_replacement([*NUMBERS, "n"], 2) if a != "n"),
    *each("""
    coalesce(NULL, t, l); coalesce(j, 1.5); nvl(v, 0); nvl(c, 12.5); nvl(c, 'none'); if(b, NULL, NULL); if(NULL, i, j)
    if(b, 1, 1.5); if(b, v, cast(s AS VARCHAR(2))); if(b, c, cast(s AS CHAR(9))); if(b, r, named_struct('x', l, 'y', i))
    CASE WHEN b THEN t WHEN j > 0 THEN m ELSE f END
    CASE j WHEN 2 THEN dt WHEN NULL THEN ts END; CASE f WHEN -0.1 THEN 1 END
    array(t, l, m); array(i, s); array(dt, ts); array(c, v); map(t, m, 1000, d)[1000]
    least(d, 0); greatest(d, 0); least(e, 1); greatest(e, 1)
    greatest(b, false); least(c, v); greatest(dt, ts); least(s, n)
    greatest(i, NULL); greatest(dt, '2000-02-02'); greatest(bn, bn)
    nullif(i, 7); nullif(i, 7.5); nullif(t, 257); nullif(e, e)
    nullif(d, 0); nullif(c, 'ab'); nullif(s, ''); nullif(m, 7)
    nullif(dt, ts); nullif(i, NULL); nullif(v, c); nullif(b, true); nullif(s, '汉字é x')
    istrue(b); isfalse(b); isnottrue(b); isnotfalse(b); istrue(i); isfalse(n); istrue(NULL); isnull(s)
    i IS TRUE; n IS NOT FALSE; assert_true(i IS NULL OR i = i); if(i > 7 AND i < 7, assert_true(false), NULL)
    """),
]

# These answers need Hive's optimiser, which some of the expressions above turn off for their whole query.
OPTIMISED = each("""
    n IN (7, 12); n IN (12); n IN (7, 'x'); n IN (i, j); i IN ('7.0', '8'); i IN ('007'); i IN (8, '7.0'); i IN (7, 'x')
    m IN ('7', '12.50'); dt IN ('2024-2-29', '1970-1-1'); ts IN ('2000-01-31', 'x'); n BETWEEN '1' AND 10
    CASE n WHEN 12.0 THEN 1 ELSE 0 END; CASE i WHEN '7.0' THEN 1 END
    CASE e WHEN e THEN 1 END; CASE c WHEN 'ab ' THEN 1 END
""")

UNIONS = [
    ("t", "l"),
    ("i", "f"),
    ("m", "w"),
    ("m", "d"),
    ("v", "s"),
    ("c", "v"),
    ("dt", "ts"),
    ("NULL", "m"),
    ("0", "m"),
]

SUITE = Suite(
    {
        TABLE: [*LITERALS, *PRINTED, *CASTS, *COMPARISONS, *COMMON_TYPES],
        SPELLINGS: [f"cast(s AS {type})" for type in [*NUMBER_TYPES, "BOOLEAN"]] + ["s + 0", "s = 7"],
    },
    [
        f"SELECT {', '.join(OPTIMISED)} FROM mixed",
        " UNION ALL ".join(
            f"SELECT {', '.join(f'{pair[side]} AS u{n}' for n, pair in enumerate(UNIONS))} FROM mixed"
            for side in (0, 1)
        ),
        "SELECT 10 / 4.0, cast(1 AS DECIMAL(10,2)) LIMIT 1",
        "SELECT 10 / 4.0, count(*) FROM mixed",
        "SELECT one.j, two.j FROM mixed one JOIN mixed two ON one.x = cast(two.w AS DECIMAL(38,20))",
    ],
)
