"""forager gives the answers that real Hive gave, which answers/ keeps. `make record-hive` asks Hive again."""

import importlib
import json
import math
import re
from pathlib import Path

import pytest
from differential.sides import ForagerSide, HiveSide

HERE = Path(__file__).parent
SUITES = sorted(path.stem for path in (HERE / "suites").glob("*.py"))
FLOATING = re.compile(r"(-?\d+\.\d+(?:E-?\d+)?)")
MOST_SHOWN = 40


def keys(suite):
    return [f"{table.name}: {text}" for table, texts in suite.expressions.items() for text in texts] + suite.scripts


def ask(side, suite, folder, known=()):
    """The answer to each case that is not known."""
    if suite.all_tables:
        side.run("".join(table.definition(folder) for table in suite.all_tables))
    answers = {}
    for table, texts in suite.expressions.items():
        new = [text for text in dict.fromkeys(texts) if f"{table.name}: {text}" not in known]
        answers |= zip((f"{table.name}: {text}" for text in new), side.expressions(table, new), strict=True)
    return answers | {script: side.script(script) for script in suite.scripts if script not in known}


def load(name, suite):
    path = HERE / "answers" / f"{name}.jsonl"
    entries = [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else [None]
    return dict(entries[1:]) if entries[0] == {"tables": suite.digest} else {}


def save(name, suite, answers):
    entries = [{"tables": suite.digest}, *([key, answers[key]] for key in dict.fromkeys(keys(suite)))]
    lines = (json.dumps(entry, ensure_ascii=False, separators=(",", ":")) + "\n" for entry in entries)
    (HERE / "answers" / f"{name}.jsonl").write_text("".join(lines))


def nearly_equal(ours, hives):
    a, b = (FLOATING.split("\n".join(answer["lines"])) for answer in (ours, hives))
    pairs = zip(a[1::2], b[1::2], strict=False)
    return a[::2] == b[::2] and all(math.isclose(float(x), float(y), rel_tol=1e-12) for x, y in pairs)


def agree(ours, hives, inexact):
    """What Hive refuses forager may answer or refuse, though not as a bug of its own."""
    if "refused" in hives:
        return "bug in forager" not in ours.get("refused", "")
    if inexact and "lines" in ours and ours.get("type") == hives.get("type"):
        return nearly_equal(ours, hives)
    return ours == hives


@pytest.mark.parametrize("name", SUITES)
def test_same_answers_as_hive(name, forager, tmp_path, request):
    suite = importlib.import_module(f"differential.suites.{name}").SUITE
    record = request.config.getoption("--record")
    hives = {} if record == "all" else load(name, suite)
    if record:
        hives |= ask(HiveSide(request.getfixturevalue("hive")), suite, tmp_path, hives)
        save(name, suite, hives)
    assert hives.keys() >= set(keys(suite)), f"some cases have no answer: make record-hive RECORD=new ARGS='-k {name}'"

    differences = [
        f"{key}\n    ours   {ours}\n    Hive's {hives[key]}"
        for key, ours in ask(ForagerSide(forager), suite, tmp_path).items()
        if not agree(ours, hives[key], suite.inexact and re.search(suite.inexact, key))
    ]
    if differences:
        pytest.fail("\n".join([f"{len(differences)} differ", *differences[:MOST_SHOWN]]), pytrace=False)
