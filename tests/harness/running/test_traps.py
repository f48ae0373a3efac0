"""Programs that a careless runner misjudges, filed by the verdicts that they must get."""

import json
import sys
from pathlib import Path

import pytest

from golf_harness import check

TRAPS = [json.loads(line) for line in (Path(__file__).parents[2] / "traps/runner.jsonl").open()]
OWN_TRAPS = [
    ("exit_status_after_hiding_file", "print(1);del __file__;exit(3)", "1", "RE"),
    (
        "exit_from_handler_keeps_status",
        "import atexit,os;print(1,flush=1);atexit.register(os._exit,4)",
        "1",
        "RE",
    ),
    ("generator_finally", "def g():\n try:yield\n finally:print(2)\na=g();next(a);print(1)", "1 2", "AC"),
    ("descriptor_closed_under_stdout", "import os;print(1);os.close(1)", "1", "RE"),
    ("replaced_stdout", "import sys;sys.stdout=open(1,'w');print(1)", "1", "AC"),
    ("c_stdio_buffer", "import ctypes;ctypes.CDLL(None).puts(b'1')", "1", "AC"),
    ("pretends_not_to_compile", "exit('SyntaxError: no')", "1", "RE"),
    (
        "no_trace_of_the_server",
        "import os;print(sum(k[:4]in'PYTH GOLF'for k in os.environ if k[3:]))",
        "0",
        "AC",
    ),
    ("empty_directory", "import os;print(len(os.listdir()));open('x','w');os.mkdir('y')", "0", "AC"),
    ("no_descriptor_left_open", "import os;print(os.open(__file__,0))", "3", "AC"),
    ("stdin_seeks", "f=open(0);f.read();f.seek(0);print(f.read())", "7", "AC"),
    ("fork_prints_twice", "import os;print(1);os.fork()and os.wait()", "1 1", "AC"),
    ("coin_toss", "print(*{*'ab'})", "a b", "WA"),
    ("one_huge_request", "[0]*9**13", "1", "MLE"),
    ("timer_ignored", "from signal import*\nsignal(SIGPROF,SIG_IGN)\nwhile 1:0", "1", "TLE"),
    ("work_in_a_child", "import os\nos.fork()and os.wait()\nwhile 1:0", "1", "TLE"),
]
TRAPS += [
    {"name": name, "source_latin1": source, "input": "7\n", "answer": answer, "verdicts": [verdict]}
    for name, source, answer, verdict in OWN_TRAPS
]


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["name"])
@pytest.mark.slow
def test_forked_and_fresh_runs_earn_the_verdict(trap, make_problem, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    files = {"samples/1.in": trap["input"], "samples/1.out": trap["answer"]}
    root = make_problem({"golf.toml": "[limits]\ntime=1\nmemory=256", **files})
    source = trap["source_latin1"].encode("latin-1")
    forked, fresh = (check(source, root, seed=1, fresh=fresh).verdict for fresh in (False, True))
    assert forked == fresh
    if sys.version_info[:2] == (3, 11):  # the verdicts on file are that version's
        assert forked in trap["verdicts"]
