"""Faults planted in an OVOXO solver must get their verdict and their smallest counterexample."""

import shutil
from pathlib import Path

import pytest

from golf_harness import check

ROOT = Path(__file__).parents[3]
RECORD = (ROOT / "solutions/record.py").read_bytes()
SOLVER = (ROOT / "benchmarks/programs/readable.py").read_text()
READ = "tokens = sys.stdin.read().split()"
SOLVE = "score, next_board = solve(board)"


@pytest.fixture
def ovoxo(tmp_path):
    for name in ("reference", "samples"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "golf.toml").write_text((ROOT / "golf.toml").read_text().replace("999", "9999"))
    return tmp_path


def judge(ovoxo, old, new):
    assert old in SOLVER
    return check(SOLVER.replace(old, new).encode(), ovoxo, seed=1)


def boards(result):
    count, *rows = result.counterexample.input.decode().split()
    assert len(rows) == 3 * int(count)
    return ["".join(rows[at : at + 3]) for at in range(0, len(rows), 3)]


def test_wrong_on_one_position(ovoxo):
    result = judge(ovoxo, "score > 0", "(score > 0) != (board == 'X_O_X_O__')")
    assert (result.verdict, boards(result), result.exhaustive) == ("WA", ["X_O_X_O__"], False)
    assert "best line" in result.counterexample.explanation
    assert result.counterexample.saved_as.read_bytes() == result.counterexample.input


@pytest.mark.parametrize(
    "score",
    [
        pytest.param("(score > 0) - (score < 0)", id="speed ignored"),
        pytest.param("max(score, -1)", id="all losses alike"),
        pytest.param("9 if has_line(next_board, player) else min(score, 1)", id="only immediate wins"),
    ],
)
@pytest.mark.slow
def test_wrong_readings_of_the_best_move(ovoxo, score):
    choice = "        if best_score is None or score > best_score:\n"
    ranked = (
        f"        rank = {score}\n        if best_score is None or rank > best:\n            best = rank\n"
    )
    result = judge(ovoxo, choice, ranked)
    assert (result.verdict, len(boards(result))) == ("WA", 1)


@pytest.mark.slow
def test_state_leaking_between_cases_takes_two_boards(ovoxo):
    result = judge(ovoxo, SOLVE, f"{SOLVE}; main.won = score = max(score, getattr(main, 'won', 0))")
    assert (result.verdict, len(boards(result))) == ("WA", 2)


@pytest.mark.slow
def test_wrong_only_on_a_repeated_board(ovoxo):
    result = judge(ovoxo, SOLVE, f"{SOLVE}; score *= tokens[start:start+3] != tokens[start-3:start]")
    first, second = boards(result)
    assert (result.verdict, first) == ("WA", second)


def test_wrong_only_at_the_largest_count(ovoxo):
    result = judge(ovoxo, "range(case_count)", "range(min(case_count, 998))")
    assert (result.verdict, len(boards(result))) == ("WA", 999)


def test_wrong_only_without_the_final_newline(ovoxo):
    result = judge(ovoxo, READ, "tokens = (sys.stdin.read()[:-1] + '_').replace('\\n_ ', ' ').split()")
    assert (result.verdict, len(boards(result))) == ("WA", 1)
    assert not result.counterexample.input.endswith(b"\n")


@pytest.mark.slow
def test_no_memo_is_too_slow(ovoxo):
    result = judge(ovoxo, "@lru_cache(maxsize=None)\n", "")
    assert (result.verdict, boards(result)) == ("TLE", ["_________"])


def test_crash_after_right_output(ovoxo):
    result = check(RECORD + b"\n1/0", ovoxo, seed=1)
    assert (result.verdict, len(boards(result))) == ("RE", 1)
    assert b"ZeroDivisionError" in result.counterexample.stderr


def test_walrus_does_not_compile_on_the_judges_python(ovoxo):
    result = check(RECORD + b"\n(x:=1)", ovoxo, seed=1)
    assert (result.verdict, result.counterexample) == ("CE", None)


@pytest.mark.parametrize(("size", "verdict"), [(999, "AC"), (1000, "SLE")])
@pytest.mark.slow
def test_source_limit(ovoxo, size, verdict):
    shutil.copy(ROOT / "golf.toml", ovoxo)
    assert check(RECORD.ljust(size, b"#"), ovoxo, seed=1).verdict == verdict
