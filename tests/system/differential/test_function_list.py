"""The manual's list of functions, and the list of Hive's from which it tells what is lacking."""

from tools import function_list


def test_the_page_is_current():
    assert function_list.PAGE.read_text() == function_list.page(), "run python -m tools.function_list"


def test_each_of_hives_functions_is_here_or_is_refused_as_hives(forager, request):
    if request.config.getoption("--record") == "all":
        function_list.HIVES_NAMES.write_bytes(request.getfixturevalue("hive").run("SHOW FUNCTIONS"))
    ours = {row[0] for row in forager.rows("SHOW FUNCTIONS")}
    lacking = {name for name in function_list.HIVES_NAMES.read_text().split() if name[0].isalpha()} - ours
    assert "get_splits" in lacking
    for name in lacking:
        assert f"{name} is a function of Hive's that forager lacks" in forager.fails(f"SELECT `{name}`(1)")
