"""Files as golfers keep them are read rightly, and a good one is never replaced by a worse."""

import json
import zipfile

import pytest

GOOD = "print(int(input())*2)"
LONG = "number = int(input())\nprint(sum([number, number, 0 * number]))\n"
DOUBLE = {"golf.toml": "notes = '##'\n", "samples/1.in": "2\n", "samples/1.out": "4\n", "long.py": LONG}
TASK = json.dumps([{"input": [[1], [2]], "output": [[2], [1]]}])
FLIP = "p=lambda g:g[::-1]"
TEAM = {
    "golf.toml": "judge.venue='google-code-golf'\njudge.python='3'\n[workspace]\nsamples='tasks/{name}.json'",
    **{f"tasks/{name}.json": TASK for name in ("1", "002")},
    **{f"solutions/{name}.py": FLIP for name in ("1", "002")},
}


@pytest.mark.parametrize("command", [["minify"], ["pack"], ["shrink", "--work", "0"]])
@pytest.mark.slow
def test_a_shorter_file_that_passes_is_left(golf, make_problem, command):
    root = make_problem(DOUBLE | {"best.py": "print(4)", "wrong.py": "print(5)"})
    for name in ("best.py", "wrong.py"):
        assert golf(root, *command, "long.py", "-o", name).returncode == 0
    assert (root / "best.py").read_text() == "print(4)"
    assert (root / "wrong.py").read_text() != "print(5)"


def test_a_wrong_program_does_not_replace_a_right_one(golf, make_problem):
    root = make_problem(DOUBLE | {"best.py": GOOD, "draft.py": "print( 5 )"})
    assert "left as it is" in golf(root, "minify", "draft.py", "-o", "best.py").stderr
    assert (root / "best.py").read_text() == GOOD


@pytest.mark.slow
def test_a_zip_has_the_sites_names_and_loses_no_member(golf, make_problem):
    root = make_problem(TEAM)
    golf(root, "submission")
    whole = (root / "submission.zip").read_bytes()
    assert zipfile.ZipFile(root / "submission.zip").namelist() == ["task001.py", "task002.py"]
    (root / "solutions/1.py").write_text("p=lambda g:[g[1],g[0]]")
    for options in (["--only", "002"], []):
        assert golf(root, "submission", *options).returncode == 0
        assert (root / "submission.zip").read_bytes() == whole
    (root / "tasks/1.json").write_text("{")
    assert golf(root, "submission").returncode == 2
    assert (root / "submission.zip").read_bytes() == whole


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.slow
def test_notes_are_no_part_of_a_program_and_outlive_it(golf, make_problem, line_end):
    notes = f"{line_end}## drafts{line_end}print(("
    root = make_problem(DOUBLE | {"solutions/a.py": f"print( 4 ){notes}"})
    for command in ("check", "size"):
        assert json.loads(golf(root, command, "--json").stdout)["results"][0]["bytes"] == 10
    golf(root, "minify", "solutions/a.py", "-o", "solutions/a.py")
    assert (root / "solutions/a.py").read_bytes() == f"print(4){notes}".encode()
    assert golf(root, "submission", "-o", "-").stdout == "print(4)"


@pytest.mark.slow
def test_each_board_gets_its_form_of_a_packed_candidate(golf, make_problem):
    program = "print(" + ",".join(f"{n}**{n % 7}" for n in range(40, 60)) + ")"
    packed = f"exec(bytes({(program + ' ' * (len(program) % 2)).encode().decode('u16')!r},'u16')[2:])"
    answer = " ".join(str(n ** (n % 7)) for n in range(40, 60))
    settings = "judge.venue='code.golf'\njudge.python='3'"
    root = make_problem({"golf.toml": settings, "samples/1.out": answer, "solutions/a.py": packed})
    assert golf(root, "submission").returncode == 0
    assert len((root / "submission.py").read_bytes()) <= len(program)
    assert len((root / "submission-chars.py").read_text()) <= len(packed)


def test_an_answer_may_be_a_txt_file(golf, make_problem):
    settings = "judge.input='argv'\n[workspace]\nsamples='answers/{name}.txt'"
    root = make_problem({"golf.toml": settings, "answers/one.txt": "1", "solutions/one.py": "print(1)"})
    assert golf(root, "check").returncode == 0


@pytest.mark.parametrize(
    ("version", "source", "minified"),
    [
        ("2.7", "value = 2  # a comment\nprint value * value\n", "A=2\nprint A*A"),
        ("2.7", "value = 2\nprint eval('value')\n", "value=2\nprint eval('value')"),
        ("3.13", 'print( f"{"!" * 2}" )\n', 'print(f"{"!"*2}")'),
    ],
)
def test_what_our_parser_cannot_read_is_minified_too(golf, tmp_path, installed, version, source, minified):
    (tmp_path / "a.py").write_text(source)
    done = golf(tmp_path, "minify", "a.py", "--python", installed(version).path)
    assert len(done.stdout) <= len(minified)
    assert ("value=2" in done.stdout) == ("eval" in source)


def test_a_member_that_its_module_may_rebind_is_not_imported(golf, tmp_path):
    (tmp_path / "a.py").write_text(
        "import time\ntime.tzset()\nprint(time.altzone,time.daylight,time.altzone)"
    )
    assert "from time" not in golf(tmp_path, "minify", "a.py").stdout
