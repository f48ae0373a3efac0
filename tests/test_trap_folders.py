"""Whole problem folders, each with the exit status and the verdicts that it must get."""

import json
import os
from pathlib import Path

import pytest

TRAPS = [
    json.loads(line)
    for name in ("folders", "venues")
    for line in (Path(__file__).parent / f"traps/{name}.jsonl").open()
]

# One that waits out the default time limit.
MARKED = [
    pytest.param(trap, marks=[pytest.mark.slow] * (trap["name"] == "function_of_two_arguments"))
    for trap in TRAPS
]


@pytest.mark.parametrize("trap", MARKED, ids=lambda trap: trap["name"])
@pytest.mark.slow
def test_trap(trap, make_problem, golf, installed):
    if "--python" in trap["args"]:
        installed(trap["args"][trap["args"].index("--python") + 1])
    root = make_problem(trap["files"])
    for name, target in trap.get("links", {}).items():
        (root / name).symlink_to(target)
    done = golf(root, *trap["args"], env=os.environ | trap.get("env", {}))
    assert done.returncode in trap["exit"], done.stderr
    verdicts = {row["file"]: row["verdict"] for row in json.loads(done.stdout or "{}").get("results", [])}
    for file, acceptable in trap.get("verdicts", {}).items():
        assert verdicts[file] in acceptable, file
