"""printf and format_number."""

from differential.source import SRC
from differential.suite import Suite, Table, lines, rows

_REALS = (
    "0 -0.0 0.5 1.5 2.5 -0.004 0.005 0.015 0.125 1.005 2.675 0.0005 0.00005 0.00015 0.000099999995 999.9995 99999.95"
    " 999999.5 -1234567.891 1e15 1.2345e22 1e-20 NaN Infinity -Infinity \\N"
)
REALS = Table("reals", "d DOUBLE", rows(*_REALS.split()))

PATTERNS = lines("""
    #
    0
    #.##
    #.00
    .##
    #.
    000.0#
    #,##0.00
    #,####
    ##################.###
    0.0%
    0‰
    $#,##0.00 元
    \\'#\\'0 o\\'\\'clock
    0.0\\073(0)
    0.0\\073(0.0)
    0.0\\073(0.000)
    0.0\\0730.0
    abc
    0.00E0
    00.###E00
    ##0.0#E0
    #.#E0
""")

DIRECTIVES = "f .0f #.0f .2f ,.3f 12.1f -12.1f 012.1f +.1f (,014.2f .30f e .0e 12.2E g .1g ,.10G s"

OF_REALS = [
    *[f"format_number(d, {decimals})" for decimals in (0, 1, 2, 3, 4, 25)],
    *[f"format_number(d, '{pattern}')" for pattern in PATTERNS],
    *[f"format_number(cast(d AS DECIMAL(30,6)), {form})" for form in (0, 2, "'#.#%'", "'0.0E0'")],
    *[f"printf('[%{directive}]', d)" for directive in DIRECTIVES.split()],
]

OF_TYPES = [
    *[f"format_number({value}, 2)" for value in "ilfmw"],
    *[f"printf('%s|%8s|%-8.2S|%b', {v}, {v}, {v}, {v})" for v in ["t", "f", "m", "s", "v", "c", "b", "dt", "ts"]],
    *[f"printf('%d|%<,d|%<+08d|%< d|%<(d|%<-6d|%<x|%<#010X|%<#o', {value})" for value in "til"],
    *lines("""
        format_number(l, id)
        format_number(id * 10 + 105D, '0.0E0')
        format_number(l, '#,##0.0%')
        format_number(i, cast(NULL AS INT))
        printf('%2$s %1$s %s %<s %s 100%% %5%', s, n)
        printf('%.3f %e', f, w)
        printf('%c%3c%C', 27721, 128512, id + 96)
        printf('%s', cast(s AS BINARY))
        printf('%s %d %.2f %B', NULL, NULL, NULL, NULL)
        printf(if(b, '%d', '%05d'), i)
        printf(n)
        hex(printf('a%nb'))
    """),
]

SUITE = Suite({REALS: OF_REALS, SRC: OF_TYPES})
