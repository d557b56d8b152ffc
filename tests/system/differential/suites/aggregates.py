"""Each aggregate function, on groups of many rows, of one, of NULLs and of none."""

from differential.source import SRC
from differential.suite import Suite, Table, lines, rows

POINTS = Table(
    "points",
    "g INT, i INT, d DOUBLE, m DECIMAL(8,3), s STRING, words ARRAY<STRING>",
    rows(
        "1|3|0.5|1.125|12|the,cat,sat",
        "1|-7|2.25|-4.000|x|the,cat,ran,off",
        "1|3|1e3|0.001||a,cat",
        "1|100|\\N|99999.999|1.5|汉,字,汉,字",
        "1|\\N|-3|\\N|12|\\N",
        "1|41|7|7|\\N|",
        "2|5|5|5|5|the,dog",
        "3|\\N|\\N|\\N|\\N|\\N",
        "4|2|1|1|é|a",
        "4|2|3|2|7|a",
        "5|1|4|1|1|b",
        "5|9|4|2|2|b",
    ),
)

VARIANCES = ["variance", "var_pop", "var_samp", "std", "stddev", "stddev_pop", "stddev_samp"]
OF_PAIRS = ["covar_pop", "covar_samp", "corr"] + [
    f"regr_{name}" for name in ["count", "avgx", "avgy", "slope", "intercept", "r2", "sxx", "syy", "sxy"]
]

SELECT_LISTS = [
    ", ".join(f"{function}({x})" for function in ["count", "sum", "avg", "min", "max"] for x in "ids"),
    "avg(m), avg(cast(m AS DECIMAL(9,1))), avg(cast(m AS DECIMAL(35,0))), max(m), min(m)",
    "sum(m), count(m)",
    "count(DISTINCT i), sum(DISTINCT i), avg(DISTINCT d), count(DISTINCT i, s), count(DISTINCT words), count(1)",
    ", ".join(f"{function}(i)" for function in VARIANCES),
    ", ".join(f"{function}({x})" for function in VARIANCES for x in "dms"),
    ", ".join(f"{function}({pair})" for function in OF_PAIRS for pair in ["i, d", "d, m"]),
    *lines("""
        collect_list(i), collect_set(i), collect_list(s), collect_set(s), collect_set(m), collect_list(words)
        collect_set(struct(i, s)), collect_list(map('k', d)), max(words), min(words), max(struct(i, s)), min(array(g, d))
        percentile(i, 0), percentile(i, 0.5), percentile(i, 1), percentile(i, array(0.1, 0.33, 0.99))
        percentile_approx(d, 0.5), percentile_approx(i, array(0.01, 0.7, 0.999), 100), percentile_approx(m, 0.9)
        histogram_numeric(d, 10), histogram_numeric(i, 3)
    """),
]

OTHERS = lines("""
    SELECT ngrams(words, 2, 20), ngrams(words, 1, 2), ngrams(array(words, words), 3, 9, 2) FROM points WHERE size(words) > 1
    SELECT context_ngrams(words, array('the', NULL), 5), context_ngrams(words, array(NULL, 'cat', NULL), 5) FROM points
    SELECT ngrams(words, 2, 2), context_ngrams(words, array('the', NULL), 5) FROM points WHERE g = 3
    SELECT g, sum(s) OVER w, avg(s) OVER w, avg(m) OVER w, stddev(d) OVER w FROM points WINDOW w AS (PARTITION BY g)
    SELECT min(b), max(b), min(c), max(v), min(dt), max(ts), min(f), max(w), max(a), min(r), min(NULL) FROM src
    SELECT sum(t), sum(i), sum(l), sum(f), sum(d), sum(w), sum(n), avg(t), avg(w), avg(n) FROM src
    SELECT avg(m), avg(s), variance(s), avg(d) FROM points LATERAL VIEW explode(array(1)) x
    SELECT avg(m), avg(s) FROM points WHERE NOT g <=> 3
    SET hive.cbo.enable=false; SELECT avg(m), avg(s) FROM points
    SELECT sum(ts), avg(ts), variance(ts) FROM src
    SELECT collect_list(b), collect_set(c), collect_list(dt), collect_set(ts), collect_list(f), collect_set(w) FROM src
    SELECT collect_list(t), collect_set(l), collect_list(p), collect_set(r), collect_list(cast(s AS BINARY)) FROM src
""")

SUITE = Suite(
    scripts=[
        *(f"SELECT g, {items} FROM points GROUP BY g" for items in SELECT_LISTS),
        *(f"SELECT {items} FROM points WHERE g < 0" for items in SELECT_LISTS),
        *OTHERS,
    ],
    tables=[SRC, POINTS],
    inexact=r"\((d|ts)\)|corr",
)
