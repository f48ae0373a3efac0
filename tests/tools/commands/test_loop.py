"""show, run, check and add, as a golfer's day uses them."""

import json
import zipfile

import pytest

GRIDS = [[[1, 2], [3, 4], [5, 6]], [[0, 5], [7, 8]], [[0], [9]]]
PAIRS = [{"input": grid, "output": grid[::-1]} for grid in GRIDS]
TEAM = {
    "golf.toml": "judge.venue='google-code-golf'\njudge.python='3'\n[workspace]\nsamples='tasks/{name}.json'",
    "tasks/task001.json": json.dumps({"train": PAIRS[:2], "test": PAIRS[2:]}),
    "tasks/task003.json": json.dumps(PAIRS),
    "solutions/task001.py": "p=lambda g:[*reversed(g)]",
}
FLIP = "p=lambda g:g[::-1]"
DOUBLE = {
    f"samples/{n}.{end}": f"{n * times}\n" for n in (1, 2, 30) for end, times in (("in", 1), ("out", 2))
}


def report(done):
    return json.loads(done.stdout)


def test_show_gives_the_task_and_a_size_that_passes(golf, make_problem):
    root = make_problem(
        DOUBLE
        | {
            "statement.md": "<script>a</script>",
            "solutions/a.py": "0",
            "solutions/b.py": "print(2*int(input()))",
        }
    )
    task = report(golf(root, "show", "--json", "--example", 3))
    assert task["best"]["bytes"]["size"] == 21
    assert [(each["input"], each["output"]) for each in task["examples"]] == [("30\n", "60\n")]
    golf(root, "show", "--html", "task.html")
    assert "&lt;script&gt;" in (root / "task.html").read_text()


def test_show_draws_grids_as_digits_and_says_what_it_abridges(golf, make_problem):
    text = golf(make_problem(TEAM), "show", "1").stdout
    assert "example 3, test 1" in text and "1 2 " in text and "\x1b" not in text
    assert "abridged" in golf(make_problem({"golf.toml": "", "samples/1.out": "1\n" * 99}), "show").stdout


@pytest.mark.parametrize("command", [["show"], ["run", "solutions/task001.py"]])
def test_an_example_out_of_range_is_refused(golf, make_problem, command):
    done = golf(make_problem(TEAM), *command, "--problem", "task001", "--example", 4)
    assert (done.returncode, "1 to 3" in done.stderr) == (2, True)


@pytest.mark.parametrize("draft", ["p=lambda g:g[::-1]*(g[0][0]>0)", "p=lambda g:g[::-1//g[0][0]]"])
def test_check_counts_the_samples_and_shows_the_smallest_that_fails(golf, make_problem, draft):
    root = make_problem(TEAM)
    [row] = report(golf(root, "check", "-", "--problem", "task001", "--json", input=draft))["results"]
    assert row["samples"] == {"passed": 1, "total": 3, "failing": [2, 3], "partial": False}
    assert row["counterexample"]["input"] == "[[0],[9]]"
    assert "2 (train 2), 3 (test 1)" in golf(root, "check", "-", "--problem", "task001", input=draft).stdout


def test_a_timeout_leaves_the_count_partial(golf, make_problem):
    done = golf(make_problem(DOUBLE | {"golf.toml": "limits.time=0.1"}), "check", "-", input="while 1:0")
    assert "partial count" in done.stdout


def test_a_long_line_is_shown_around_its_first_difference(golf, make_problem):
    root = make_problem({"samples/1.out": "1" * 700 + "2345" + "1" * 300})
    text = golf(root, "check", "-", input="print('1'*700+'9345'+'1'*300)").stdout
    assert "12345" in text and "19345" in text and "column 701" in text


def test_run_shows_prints_and_marks_the_column(golf, make_problem):
    draft = "p=lambda g:print('seen',len(g))or g[::-1//g[0][0]]"
    done = golf(make_problem(TEAM), "run", "-", "--problem", "task001", "--json", input=draft)
    assert (done.returncode, report(done)["example"], report(done)["stdout"]) == (1, 2, "seen 2\n")
    assert "~^^~" in report(done)["traceback"]


def test_run_takes_a_typed_input(golf, make_problem):
    root = make_problem(DOUBLE | {"a.py": "print(int(input())**2)"})
    assert report(golf(root, "run", "a.py", "--input", "7", "--json"))["actual"] == "49\n"
    assert [golf(root, "run", "a.py", "--input", text).returncode for text in ("7", "2", "1")] == [0, 0, 1]
    make_problem({"reference.py": "print(2*int(input()))"})
    assert golf(root, "run", "a.py", "--input", "7").returncode == 1


def test_a_trace_lists_values_in_source_order_and_uses_up_no_iterator(golf, make_problem):
    draft = "print(sum(x*2for x in map(int,input().split())))"
    rows = report(
        golf(make_problem(DOUBLE), "run", "-", "--input", "1 1 2", "--trace", "--json", input=draft)
    )["trace"]
    values = {row["text"]: row["values"] for row in rows}
    assert (values["x*2"], values["map(int,input().split())"]) == (["2", "4"], ["iter([1, 1, 2])"])
    assert [row["column"] for row in rows] == sorted(row["column"] for row in rows)


@pytest.mark.slow
def test_add_keeps_only_the_shortest_and_overwrites_nothing(golf, make_problem, tmp_path):
    root = make_problem(TEAM)
    with zipfile.ZipFile(tmp_path / "team.zip", "w") as archive:
        for name, program in {"task001": FLIP, "b/task001": "p=id", "003": FLIP, "task999": FLIP}.items():
            archive.writestr(f"{name}.py", program)
    done = golf(root, "add", tmp_path / "team.zip", "--json")
    assert [row["added"] for row in report(done)["results"]] == [
        "added/task001/18.py",
        None,
        "solutions/task003.py",
    ]
    assert "task999" in done.stderr
    assert (root / "solutions/task001.py").read_text() == TEAM["solutions/task001.py"]
    assert report(golf(root, "score", "--json"))["bytes"] == 2 * len(FLIP)
    assert golf(root, "add", tmp_path / "team.zip").returncode == 1


@pytest.mark.slow
def test_a_final_line_break_does_not_hide_a_gain(golf, make_problem):
    root = make_problem({"samples/1.out": "7", "solutions/a.py": "print(+7)"})
    assert golf(root, "add", "-", input="print(-0+7)\n").returncode == 1
    assert golf(root, "add", "-", input="print(7)\n").returncode == 0
    assert golf(root, "add", "-", input="print(7)\n").returncode == 1


@pytest.mark.parametrize(
    ("words", "hint"),
    [(["shwo"], "did you mean show"), (["check", "1"], "--problem 1"), (["check", "no.py"], "No such file")],
)
def test_a_slip_gets_a_hint(golf, make_problem, words, hint):
    assert hint in golf(make_problem(TEAM), *words).stderr


@pytest.mark.slow
def test_add_serves_both_boards(golf, make_problem):
    settings = "judge.venue='code.golf'\njudge.python='3'"
    root = make_problem({"golf.toml": settings, "samples/1.out": "€" * 5, "solutions/a.py": "print('€'*5 )"})
    for program, status in (("print(chr(8364)*5)", 1), ("print('€'*5)", 0)):
        assert golf(root, "add", "-", input=program).returncode == status
    (root / "samples/1.out").write_text("€€€€")
    for program in ("print('€€'*2)", "print('€€€€')", "print('€'*4)"):
        golf(root, "add", "-", input=program)
    assert report(golf(root, "score", "--chars", "--json"))["problems"][0]["score"] == 12


@pytest.mark.parametrize(
    ("name", "size", "cause"), [("../task001.py", 1, "leaves"), ("a.txt", 65 << 20, "64 MiB")]
)
def test_a_bad_zip_is_refused_whole(golf, make_problem, tmp_path, name, size, cause):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("task003.py", FLIP)
        archive.writestr(name, bytes(size))
    done = golf(root := make_problem(TEAM), "add", tmp_path / "a.zip")
    assert (done.returncode, cause in done.stderr, (root / "solutions/task003.py").exists()) == (
        2,
        True,
        False,
    )


@pytest.mark.parametrize("command", [["minify", "-"], ["pack", "-"], ["shrink", "--work", "1000"]])
@pytest.mark.slow
def test_a_command_that_makes_a_program_reports_it_as_json(golf, make_problem, command):
    made = report(
        golf(
            make_problem(TEAM), *command, "--problem", "task001", "--json", input=TEAM["solutions/task001.py"]
        )
    )
    assert len(made["source"].encode("latin-1")) == made["bytes"] <= made["start_bytes"] == 25
