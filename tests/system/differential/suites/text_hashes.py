"""The hashes of bucketing."""

from differential.source import SRC
from differential.suite import Suite, lines

VALUES = [
    *["t", "i", "l", "f", "d", "m", "w", "s", "n", "v", "c", "b", "dt", "ts", "a", "p", "r"],
    *lines("""
        cast(t AS SMALLINT)
        id, s, NULL, d
        array(s, n)
        map(s, array(l))
        named_struct('x', a, 'y', r)
        NULL
        100BD, 0.00BD, -1.280BD
        128BD
        -128BD
        -129BD
        99999999999999999999999999999999999999BD
        cast('NaN' AS DOUBLE), cast('NaN' AS FLOAT), cast('-Infinity' AS DOUBLE)
        d * -1
        'é', 'aé', 'abcé😀'
        TIMESTAMP '2040-01-01 00:00:00.001'
        TIMESTAMP '1900-01-01 00:00:00'
        TIMESTAMP '1500-02-28 01:02:03.4'
        TIMESTAMP '0001-01-01 00:00:00'
        DATE '1000-01-01'
    """),
]

CALLS = [f"{function}({value})" for function in ("hash", "murmur_hash") for value in VALUES]

SUITE = Suite({SRC: [*CALLS, "hash(cast(s AS BINARY))", "murmur_hash(unhex('80ff01'))"]})
