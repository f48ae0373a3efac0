"""Samples as users really save them, and cases that run away."""

import pytest

from golf_harness import check
from golf_harness.errors import ProblemError
from golf_harness.problem.cases import Cases

DOUBLE = b"print(2*int(input()))"
FIRST = {"samples/1.in": "2\n", "samples/1.out": "4\n"}


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("samples/2.IN", "samples/2.Out"),
        ("samples/3.in.txt", "samples/3.ans.txt"),
        ("tests/5.in", "tests/5.out"),
        ("test/big/A.in", "test/big/a.out"),
        ("samples/all.in/1.in", "samples/all.in/1.out"),
    ],
)
def test_other_spellings_of_a_name_are_run(make_problem, text, answer):
    root = make_problem({**FIRST, text: "3\n", answer: "9\n"})
    assert check(DOUBLE, root).counterexample.input == b"3\n"


@pytest.mark.parametrize("name", ["samples/2.out", "samples/second.txt", "tests/input2.txt", "test/in/2"])
def test_what_is_not_run_is_named(make_problem, name):
    result = check(DOUBLE, make_problem({**FIRST, name: "9\n", "samples/README.md": "", "tests/notes": ""}))
    assert "1 file not run" in result.detail
    assert name in result.notes[0]


def test_two_answers_that_differ_are_refused(make_problem):
    with pytest.raises(ProblemError, match=r"1.ans and .*1.out differ"):
        check(DOUBLE, make_problem({**FIRST, "samples/1.ans": "5\n"}))


def test_a_loop_of_links_is_followed_once(make_problem):
    root = make_problem(FIRST)
    (root / "samples/again").symlink_to(".")
    assert check(DOUBLE, root).detail == "1 sample only"


ECHO = "for line in open(0,newline=''):print(len(line[:-1]))"


@pytest.mark.parametrize(
    ("text", "answer", "cause"),
    [
        ("ab\r\n", "2\n", "input has CRLF"),
        ("ab\n\n", "2\n", "input has a blank line"),
        ("ab\n", "2\n\n", "answer has a blank line"),
    ],
)
def test_a_failure_that_goes_away_on_the_clean_spelling_is_explained(make_problem, text, answer, cause):
    root = make_problem({"samples/1.in": text, "samples/1.out": answer, "golf.toml": "judge.compare='exact'"})
    assert cause in check(ECHO.encode(), root).notes[0]
    assert not check(b"print(7)", root).notes
    with pytest.raises(ProblemError, match=cause):
        check(DOUBLE, make_problem({"reference.py": ECHO}))


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        (
            "def every_case():\n for n in count():yield 'a' * n",
            r"every_case\(\) yields more than the limit of 1 MiB",
        ),
        ("def stress():\n while 1:yield 'a' * 9999", r"stress\(\) yields more than the limit of 1 MiB"),
        ("def layouts(text):\n while 1:yield text", r"layouts\(\) yields more than the limit of 100 texts"),
        ("def every_case():\n return (str(n) for n in count() if n < 3)", r"every_case\(\) gave nothing for"),
        ("while 1:0", "loading it gave nothing for"),
    ],
)
def test_endless_cases_are_refused(make_problem, monkeypatch, cases, message):
    monkeypatch.setattr("golf_harness.problem.cases.MOST_MEBIBYTES", 1)
    monkeypatch.setattr("golf_harness.problem.watchdog.STALL_SECONDS", 0.3)
    root = make_problem(
        {**FIRST, "reference.py": DOUBLE, "cases.py": f"from itertools import count\n{cases}"}
    )
    with pytest.raises(ProblemError, match=message):
        check(DOUBLE, root)


def test_what_is_waited_for_is_shown(make_problem, monkeypatch):
    monkeypatch.setattr("golf_harness.problem.watchdog._QUIET_SECONDS", 0)
    root = make_problem({"cases.py": "import time\ndef every_case():\n yield '1'\n time.sleep(.6)"})
    heard = []
    assert Cases(root / "cases.py", progress=lambda *news: heard.append(news)).every_case == ["1"]
    assert ("waiting for cases.py, every_case()", 1, 0) in heard
