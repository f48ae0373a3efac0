import subprocess
import sys
from pathlib import Path

import pytest

import tictactoe


def run(script, *arguments, typed=""):
    command = [sys.executable, Path(tictactoe.__file__).with_name(script), *arguments]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize("board", ["OOX/OX_/__X", "ooxox___x", "OOX OX_ __X"])
def test_explain_shows_each_move_and_the_best_line(board):
    assert run("explain.py", board).stdout.splitlines()[1:] == [
        "  cell 6  OOX/OXX/__X  wins in 1 move  <- best",
        "  cell 7  OOX/OX_/X_X  wins in 1 move",
        "  cell 8  OOX/OX_/_XX  loses in 2 moves",
        "best line: OOX/OX_/__X > OOX/OXX/__X",
    ]


@pytest.mark.parametrize("command", [["explain.py"], ["play.py", "--board"]])
@pytest.mark.parametrize(
    ("board", "reason"), [("", "malformed"), ("XX_/___/___", "unreachable"), ("XXX/OO_/___", "X has won")]
)
def test_an_impossible_board_says_why(command, board, reason):
    done = run(*command, board)
    assert done.returncode == 1
    assert reason in done.stderr


@pytest.mark.parametrize(
    ("arguments", "typed", "ending"),
    [
        ([], "1\n2\n4\n", "The engine wins."),
        ([], "5\n2\n4\n3\n9\n", "A draw."),
        (["--board", "XX_/OO_/___"], "3\n", "You win."),
        (["--board", "XX_/OO_/___", "--side", "o"], "", "The engine wins."),
        ([], "q\n", "Goodbye."),
        (["--side", "O"], "", "Goodbye."),
    ],
)
def test_games_end_cleanly(arguments, typed, ending):
    done = run("play.py", *arguments, typed=typed)
    assert done.returncode == 0
    assert done.stdout.endswith(ending + "\n")


def test_depth_sets_the_engines_strength():
    assert "engine plays 5" in run("play.py", "--side", "O", "--depth", "1").stdout
    assert "engine plays 1" in run("play.py", "--side", "O").stdout
    assert "at least 1" in run("play.py", "--depth", "0").stderr


def test_a_mistyped_move_asks_again_and_a_hint_costs_no_turn():
    said = run("play.py", "--board", "XX_/OO_/___", typed="\n0\n10\nfive\n1\nh\n 3 \n").stdout
    assert said.count("is not a cell") == 4
    assert "Cell 1 is taken." in said
    assert "Hint: cell 3 wins in 1 move" in said
    assert said.endswith("You win.\n")
