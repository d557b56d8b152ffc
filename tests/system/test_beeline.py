"""beeline's output formats, against what real beeline printed. `--record=all` asks it again."""

import json
from pathlib import Path

import pytest

from testbed.hive import run_beeline

ANSWERS = Path(__file__).with_name("beeline_answers.json")

TEXTS = r"""SELECT 1 id, 'a,b' s, 'q"r' q, ' p ' sp, CAST(NULL AS INT) n, 'NULL' w, '' e, 'a\tb|c' t, '王😀' zh;"""
LINE_ENDS = r"SELECT 'x\ny\rz' lines_, repeat('x', 60) long_;"
TYPES = (
    "SELECT TIMESTAMP '2020-01-02 03:04:05' a, TIMESTAMP '2020-01-02 03:04:05.120' b, DATE '2020-01-02' c,"
    " CAST(0 AS DECIMAL(10,8)) d, CAST(-0.00000012 AS DECIMAL(20,10)) e, CAST(1.5 AS DECIMAL(5,2)) f,"
    " CAST(0.000001 AS DECIMAL(9,8)) g, CAST(0 AS DECIMAL(9,6)) h, CAST(1.1 AS FLOAT) i, 1e10 j,"
    " CAST('ab' AS BINARY) k, array('a', NULL) l, map('a', 1.50) m, CAST('a' AS CHAR(3)) n, true o,"
    " array(TIMESTAMP '2020-01-02 03:04:05') p, CAST(NULL AS TIMESTAMP) q;"
)
NOTHING = "SELECT a FROM numbers WHERE a < 0;"
ALL = "\n".join([TEXTS, LINE_ENDS, TYPES, NOTHING, "SET hive.cli.print.header;", "DESCRIBE numbers;"])
QUOTING = "SET system:disable.quoting.for.sv=false;\n"

DEFAULTS = {
    "outputformat": "table",
    "showHeader": "true",
    "nullemptystring": "false",
    "escapeCRLF": "false",
    "delimiterForDSV": "|",
    "headerInterval": "100",
    "maxColumnWidth": "50",
}
CASES = {
    **{name: ({"outputformat": name}, ALL) for name in ("table", "vertical", "csv2", "tsv2", "dsv", "csv", "tsv")},
    "bare table": ({"showHeader": "false", "nullemptystring": "true"}, TEXTS + "\n" + NOTHING),
    "bare csv2": ({"outputformat": "csv2", "showHeader": "false", "nullemptystring": "true"}, TEXTS + "\n" + NOTHING),
    "own delimiter": ({"outputformat": "dsv", "delimiterForDSV": "~", "escapeCRLF": "true"}, TEXTS + "\n" + LINE_ENDS),
    "narrow": ({"maxColumnWidth": "3", "headerInterval": "2"}, "SELECT a long_name FROM numbers LIMIT 4;\n" + TEXTS),
    "long": ({"outputformat": "table"}, "SELECT a FROM numbers;"),
    "quoted csv2": ({"outputformat": "csv2"}, QUOTING + TEXTS),
    "quoted tsv2": ({"outputformat": "tsv2"}, QUOTING + TEXTS),
}


def define_numbers(folder):
    (folder / "numbers").mkdir()
    (folder / "numbers/data").write_text("".join(f"{n}\n" for n in range(1003)))
    return f"CREATE EXTERNAL TABLE numbers (a INT) LOCATION '{folder}/numbers';\n"


def ask_beeline(folder):
    script = define_numbers(folder)
    for options, statements in CASES.values():
        script += "".join(f"!set {name} {value}\n" for name, value in (DEFAULTS | options).items())
        script += f"{statements}\n!set outputformat csv2\n!set showHeader false\nSELECT '<end>';\n"
    return dict(zip(CASES, run_beeline(folder, script).decode().split("<end>\n")[:-1], strict=True))


@pytest.fixture(scope="module")
def answers(request, tmp_path_factory):
    recorded = json.loads(ANSWERS.read_text()) if ANSWERS.exists() else {}
    record = request.config.getoption("--record")
    if record == "all" or (record == "new" and recorded.keys() != CASES.keys()):
        recorded = ask_beeline(tmp_path_factory.mktemp("beeline"))
        ANSWERS.write_text(json.dumps(recorded, ensure_ascii=False, indent=1) + "\n")
    return recorded


@pytest.mark.parametrize("case", CASES)
def test_output_is_beelines(forager, answers, case):
    options, statements = CASES[case]
    flags = [f"--{name}={value}" for name, value in options.items()]
    result = forager.run(define_numbers(forager.folder) + statements, "--silent=true", *flags)
    assert (result.stdout.decode(), result.stderr) == (answers[case], "")


def test_quoting_keeps_the_line_ends_that_beeline_drops(forager):
    quoting = forager.with_env(HADOOP_CLIENT_OPTS="-Xmx1g -Ddisable.quoting.for.sv=false")
    assert quoting.run(r"SELECT 'x\ny' a, 1 b", "--outputFormat", "csv2").stdout == b'a,b\n"x\ny",1\n'


def test_the_output_of_dfs_is_a_result(forager):
    (forager.folder / "a").write_text("one\ntwo")
    assert forager.run("dfs -cat a", "--outputformat=tsv").stdout == b"'DFS Output'\n'one'\n'two'\n"
