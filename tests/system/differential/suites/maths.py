"""The functions of numbers."""

from differential.generator.values import TABLE
from differential.suite import Suite, Table, each, rows

INTEGERS = ["t", "sm", "i", "l"]
NUMBERS = [*INTEGERS, "f", "d", "e", "m", "w", "n"]
INEXACT = ["exp", "ln", "log", "log2", "log10", "cbrt", "sin", "cos", "tan", "asin", "acos", "atan", "pow", "power"]

# Numbers at or next to a turning point, in a column of each type.
TIES = Table(
    "ties",
    "d DOUBLE, f FLOAT, m DECIMAL(24,6), places INT",
    rows(
        *(
            f"{number}|{number}|{number}|{at % 6 - 2}"
            for at, number in enumerate(
                each("""
                0.5; 1.5; 2.5; -0.5; -2.5; 0.49999999999999994; -0.04
                0.3; 1.005; 1.15; 2.675; -8.345; 0.285; 1.45; 15; 25; -250
                999.9995; 1e-20; 4503599627.370496; 123456789012345.67; 0.000001; -0.0; 1e12
                """)
            )
        )
    ),
)

DIGITS = Table(
    "digits",
    "s STRING",
    rows(
        *each("0; -0; -; 1; -1; 101; 12x3; zz; ZZ; +5; 1.9; 汉"),
        *each("7FFFFFFFFFFFFFFF; 8000000000000001; ffffffffffffffff; -ffffffffffffffff"),
        *each("18446744073709551615; 18446744073709551616; 9223372036854775808123; d41d8cd98f00b204e9800998ecf8427e"),
        *["f" * 32, " 1", "1" * 63, "\\N"],
    ),
)

ROUNDING = [
    *(f"{name}({x})" for name in ["round", "bround"] for x in [*NUMBERS, "c", "NULL"]),
    *(f"{name}({x}, {n})" for name in ["round", "bround"] for x in NUMBERS for n in [-20, -1, 1, 12]),
    # Hive takes the floor of a BIGINT by way of a DOUBLE.
    *(f"{name}({x})" for name in ["floor", "ceil"] for x in [*NUMBERS, "x", "v", "NULL"] if x != "l"),
    *(f"trunc({x}, {n})" for x in [*INTEGERS, "m"] for n in [-2, 0]),
    *each("""
    ceiling(m); round(d, NULL); round(m, NULL); round(i, t); round(e, j); round(x, 2); round(x, -31); round(e, 400)
    round(d, -299); round(d, -400); round(w, 1L); round(12.345, 2); floor(-12.5); trunc(m); trunc(m, 1); trunc(t, 3)
    """),
]

OTHERS = [
    *(f"{name}({x})" for name in [*INEXACT[:-2], "sqrt", "degrees", "radians", "sign", "abs"] for x in "tlfdemw"),
    *(f"{name}(n)" for name in ["exp", "ln", "sqrt", "sign", "abs", "negative", "positive"]),
    *(f"{name}({x}, {y})" for name in ["pmod", "mod"] for x in NUMBERS for y in ["3", "-3", "0", "j", "m", "e"]),
    *(
        f"{name}({x}, {n})"
        for name in ["shiftleft", "shiftright", "shiftrightunsigned"]
        for x in INTEGERS
        for n in "jt"
    ),
    *(f"{name}({x})" for name in ["bin", "hex"] for x in [*INTEGERS, "NULL"]),
    *(
        f"width_bucket({x}, {bounds})"
        for x in ["t", "f", "d", "e", "m", "x"]
        for bounds in ["-3, 25, 7", "25, -3.5, 4"]
    ),
    *each("""
    e(); pi(); sqrt(NULL); log(2, i); log(j, 8); log(m, w); log(e, d)
    log(NULL, 2); pow(i, j); pow(d, e); pow(1, e); pow(-1, d)
    power(m, 2); power(n, 0.5); pow(NULL, 0); pmod(i, 2147483647); pmod(t, t)
    pmod(x, 7); pmod(l, -1); l % -1; l DIV -1; i DIV -1
    factorial(t); factorial(j); factorial(20); factorial(21); factorial(NULL); shiftleft(i, NULL); conv(l, 10, 2)
    conv(i, 10, -16); conv(m, 10, 16); conv(t, 36, j); conv(t, j, 10); conv(t, 37, 10); conv(t, 10, NULL)
    width_bucket(NULL, 1, 2, 3); width_bucket(j, 0, 12, NULL); width_bucket(7, 0, 10, 5.9); width_bucket(l, 0, 100, 10)
    rand(3); rand(-9223372036854775807); rand(i); rand(NULL); rand(0) + rand(1)
    """),
]

SUITE = Suite(
    {
        TABLE: [*ROUNDING, *OTHERS],
        TIES: [
            *(f"{name}({x}, {n})" for name in ["round", "bround", "trunc"] for x in "dfm" for n in range(-2, 4)),
            *(f"{name}({x}, places)" for name in ["round", "bround", "trunc"] for x in "df"),
            *each("trunc(m, places); floor(d); ceil(d); floor(m); ceil(m); round(d, 17); round(d, 25)"),
        ],
        DIGITS: [f"conv(s, {a}, {b})" for a in [2, 10, 16, 36] for b in [2, 10, -10, 16, -16]],
    },
    [
        "SELECT log10(1000), log10(1e-5), log2(8), log2(1024), log(10, 100), ln(1), exp(0), cbrt(27), cbrt(-1000),"
        " pow(2, 62), pow(10, 15), pow(9, 0.5), sin(0), cos(pi()), degrees(pi())",
        "SELECT j, rand(5) FROM mixed WHERE j > 1",
    ],
    inexact=rf": ({'|'.join(INEXACT)})\(",
)
