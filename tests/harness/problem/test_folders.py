"""Problem folders of every shape, good and bad."""

import shutil
import sys
from pathlib import Path

import psutil
import pytest

from golf_harness import ProblemError, check
from golf_harness.running.syntax import syntax_error

DOUBLE = b"print(2*int(input()))"
SAMPLE = {"samples/1.in": "4\n", "samples/1.out": "8\n"}
DIGITS = {"reference.py": DOUBLE, "cases.py": "def every_case():\n return [f'{n}\\n' for n in range(10)]"}
WRONG_ON_7 = b"n=int(input());print(2*n+(n==7))"


@pytest.mark.parametrize(
    "files",
    [
        SAMPLE,
        {"test/sample-1.in": "4\n", "test/sample-1.out": "8\n"},
        {"data/secret/group/1.in": "4\n", "data/secret/group/1.ans": "8\n"},
        {"samples/1.in": "4\n", "reference.py": DOUBLE},
        {
            "golf.toml": "\ufeff[judge]\r\ncompare='exact'",
            "samples/1.in": "\ufeff4\r\n",
            "samples/1.out": "\ufeff8\r\n",
        },
        DIGITS,
    ],
    ids=["samples", "online-judge-tools", "kattis", "no answer", "windows", "every case"],
)
def test_layouts_of_a_folder(make_problem, files):
    root = make_problem(files)
    assert check(DOUBLE, root).accepted
    assert check(b"print(9)", root).verdict == "WA"


@pytest.mark.parametrize(
    ("judge", "answer", "output", "verdict"),
    [
        ("", "1 2\n", "1\n\n2", "AC"),
        ("", "1 2\n", "1\x1c2", "WA"),
        ("", "1\n", "1.0", "WA"),
        ("compare='lines'", "1 2\n", "1 2  \n\n", "AC"),
        ("compare='lines'", "1 2\n", " 1 2\n", "WA"),
        ("compare='exact'", "1\n", "1", "WA"),
        ("tolerance=1e-3", "1000 0 x\n", "1000.9 -9e-4 x", "AC"),
        ("tolerance=1e-3", "1000\n", "1001.1", "WA"),
        ("tolerance=1e-3", "1\n", "nan", "WA"),
        ("tolerance=1e-3", "1e999\n", "1", "WA"),
        ("tolerance=1e-3", "10\n", "1_0", "WA"),
        ("tolerance=1e-3", "1 2\n", "1", "WA"),
        ("tolerance=1e-3\ncompare='lines'", "1 2\n", "1.0 2", "AC"),
        ("tolerance=1e-3\ncompare='lines'", "1 2\n", "1\n2", "WA"),
    ],
)
def test_comparison(make_problem, judge, answer, output, verdict):
    root = make_problem({"golf.toml": f"[judge]\n{judge}", "samples/1.in": "", "samples/1.out": answer})
    assert check(f"print(end={output!r})".encode(), root).verdict == verdict


def test_checker_replaces_comparison_and_may_choke_on_garbage(make_problem):
    root = make_problem(
        {**SAMPLE, "cases.py": "def check(text, expected, actual): return int(actual) % 2 == 0"}
    )
    assert [check(b"print(%r)" % x, root).verdict for x in (6, 7, "x")] == ["AC", "WA", "WA"]


def test_allow_crash_forgives_only_the_exit_status(make_problem):
    root = make_problem({"golf.toml": "[judge]\nallow_crash=true", "samples/1.in": "", "samples/1.out": ""})
    assert [check(source, root).verdict for source in (b"1/0", b"print(1)/0", b"1/")] == ["AC", "WA", "CE"]


def test_scoring_by_characters(make_problem):
    root = make_problem({**SAMPLE, "golf.toml": "[limits]\nsource=10\n[judge]\nscore='chars'"})
    assert [check(f"print(8)#{tail}".encode(), root).verdict for tail in ("語", "語語")] == ["AC", "SLE"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"golf.toml": "[limits]\ntiem=1"},
            r"golf.toml: unknown key 'limits.tiem'; did you mean 'limits.time'",
        ),
        ({"golf.toml": "time=1"}, r"did you mean 'limits.time'"),
        ({"golf.toml": "[judge]\npython=3.10"}, r"golf.toml: judge.python must be .* in quotes"),
        ({"golf.toml": "[limits]\nsource=true"}, r"golf.toml: limits.source must be"),
        ({"golf.toml": "[limits"}, r"golf.toml: Expected"),
        ({"golf.toml": "reference='gone.py'"}, r"gone.py: no such file"),
        ({"cases.py": "\n1/0"}, r"cases.py: line 2: .*ZeroDivisionError"),
        ({"cases.py": "def every_case(): yield 1"}, r"cases.py: every_case\(\) must give str, not int"),
        ({"cases.py": "def every_case():\n while 1: yield '1'"}, r"cases.py: .*limit of 1,000,000"),
        ({"cases.py": "from hypothesis.strategies import *\nstrategy=integers()"}, r"strategy must give str"),
        ({"cases.py": ""}, r"no inputs at all"),
        ({"reference.py": "1/0"}, r"reference.py: the reference failed \(line 1, ZeroDivisionError"),
        ({**SAMPLE, "reference.py": "print(9)"}, r"reference.py disagrees with the answer to .*1.in"),
    ],
)
def test_bad_folder_names_file_and_cause(make_problem, files, message):
    with pytest.raises(ProblemError, match=message):
        check(DOUBLE, make_problem(DIGITS | files))


def test_hanging_reference_is_blamed(make_problem, monkeypatch):
    monkeypatch.setattr("golf_harness.judging.oracle.LEAST_SECONDS", 0.2)
    with pytest.raises(ProblemError, match=r"reference.py: the reference hangs"):
        check(
            DOUBLE, make_problem(DIGITS | {"reference.py": "while 1:0", "golf.toml": "[limits]\ntime=0.05"})
        )


def test_oversized_source(make_problem):
    root = make_problem({**SAMPLE, "big.py": b"#" * (2**20 + 1)})
    with pytest.raises(ProblemError, match=r"big.py: a source may be at most 1 MiB"):
        check(root / "big.py")


def test_luck_is_named(make_problem):
    root = make_problem({"samples/1.in": "", "samples/1.out": "a b"})
    assert "luck" in check(b"print(*{*'ab'})", root, seed=3).detail


def test_hypothesis_shrinks_the_case(make_problem):
    cases = "from hypothesis.strategies import *\nstrategy=integers(0,10**6).map(str)"
    root = make_problem({"reference.py": DOUBLE, "cases.py": cases})
    assert check(b"print(2*min(int(input()),499))", root, seed=1).counterexample.input == b"500"


def test_saved_counterexample_comes_first_until_it_leaves_the_problem(make_problem):
    root = make_problem(DIGITS)
    assert check(WRONG_ON_7, root).counterexample.input == b"7\n"
    assert ".golf/counterexamples" in check(WRONG_ON_7, root).counterexample.origin
    make_problem({"cases.py": DIGITS["cases.py"].replace("10", "5")})
    result = check(WRONG_ON_7, root)
    assert result.accepted
    assert len(result.doubts) == 1


def test_counterexample_of_format_1_is_read(make_problem):
    root = make_problem(DIGITS)
    shutil.copytree(Path(__file__).parents[2] / "first_release/one-counterexample", root / ".golf")
    assert ".golf/counterexamples" in check(WRONG_ON_7, root).counterexample.origin


def test_edits_to_imported_modules_are_seen(make_problem):
    files = {
        "reference.py": "from helper import K\nprint(K*int(input()))",
        "cases.py": "def every_case():\n from helper import N\n yield N",
    }
    assert check(WRONG_ON_7, make_problem({**files, "helper.py": "K=2;N='1'"})).accepted
    assert not check(WRONG_ON_7, make_problem({"helper.py": "K=2;N='7'"})).accepted
    assert not check(DOUBLE, make_problem({"helper.py": "K=3;N='7'"})).accepted


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux hands orphans to an ancestor")
def test_a_daemon_does_not_outlive_its_run(make_problem, tmp_path):
    source = f"""import os,time
read,write=os.pipe()
if os.fork()==0:
 os.setsid();print(os.getpid(),file=open({str(tmp_path / "pids")!r},'a'))
 os.write(write,b'1');time.sleep(20)
os.read(read,1);print(8)"""
    assert check(source.encode(), make_problem(SAMPLE)).accepted
    pids = (tmp_path / "pids").read_text().split()
    assert pids
    assert not any(psutil.pid_exists(int(pid)) for pid in pids)


def test_missing_version_is_stood_in_for(make_problem, monkeypatch):
    monkeypatch.setattr("golf_harness.running.interpreters._commands", lambda *_: [])
    root = make_problem({**SAMPLE, "golf.toml": "[judge]\npython='3.7'"})
    assert "3.7 is not installed" in check(DOUBLE, root).notes[0]
    assert check(b"print(x:=8)", root).verdict == "CE"
    with pytest.raises(ProblemError, match="not found"):
        check(DOUBLE, root, python="3.7")


@pytest.mark.parametrize(
    ("source", "since"),
    [
        ("f'{x=}'", 8),
        ("def f():return*a,1", 8),
        ("for x in*a,1:0", 9),
        ("a[b:=1]", 10),
        ("a[*b]", 11),
        ("{a:=1}", 9),
    ],
)
def test_syntax_of_older_versions(source, since):
    assert syntax_error(source.encode(), (3, since - 1))
    assert not syntax_error(source.encode(), (3, since))


@pytest.mark.parametrize("source", ["for x in(*a,1):0", "f'{x==1}{{y=}}'", "x=*a,1", "a[(*b,)]"])
def test_old_syntax_is_not_mistaken_for_new(source):
    assert syntax_error(source.encode(), (3, 7)) is None


@pytest.mark.parametrize("version", ["2.7", "3.6", "3.13"])
@pytest.mark.slow
def test_other_pythons(make_problem, version, installed):
    installed(version)
    root = make_problem(SAMPLE)
    verdicts = [check(source, root, python=version).verdict for source in (DOUBLE, b"print 8", b"1/0")]
    assert verdicts == ["AC", "AC" if version == "2.7" else "CE", "RE"]


@pytest.mark.parametrize("seed", range(4))
def test_luck_on_one_case_fails(make_problem, seed):
    source = b"n=int(input());print(n*2+(n==7 and[*{'a','b'}][0]=='a'))"
    assert check(source, make_problem(DIGITS), seed=seed).verdict == "WA"


def test_counterexample_lapses_with_the_data_that_cases_read(make_problem):
    cases = "from pathlib import Path\nevery_case = Path(__file__).with_name('data').read_text().split"
    root = make_problem({"reference.py": DOUBLE, "cases.py": cases, "data": "1 7"})
    assert not check(WRONG_ON_7, root).accepted
    assert check(WRONG_ON_7, make_problem({"data": "1 2"})).accepted


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ("def check(t, e, a): return (x == y for x, y in zip(e, a))", "must return True or False"),
        ("def check(t, e, a): return a == e or flaot(a)", "NameError"),
        ("def every_cases(): yield '1'", "did you mean 'every_case'"),
        ("import reference", "EOFError"),
    ],
)
def test_slips_in_cases_are_not_verdicts(make_problem, cases, message):
    with pytest.raises(ProblemError, match=message):
        check(b"print(9)", make_problem({**SAMPLE, "reference.py": DOUBLE, "cases.py": cases}))


def test_a_slow_batch_is_reduced_to_the_hardest_case_though_it_lies_in_another(make_problem):
    echo = "for n in open(0):print(int(n))"
    cases = "MAX_CASES = 3\njoin = ''.join\ndef every_case():\n return [f'{n}\\n' for n in range(6)]"
    root = make_problem({"golf.toml": "[limits]\ntime=0.5", "reference.py": echo, "cases.py": cases})
    slow = b"a=[*map(int,open(0))]\nwhile len(a)>2 or 5 in a:0\nprint(*a,sep='\\n')"
    result = check(slow, root, seed=1)
    assert (result.verdict, result.counterexample.input) == ("TLE", b"5\n")
