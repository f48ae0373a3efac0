import itertools
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import cases
import ovoxo
import tictactoe
from minimax import DRAW, LOSS, WIN, best_move, move_value, value
from positions import reachable, unfinished

EXAMPLE = "2\nOOX\nOX_\n__X\n\nXX_\nXOO\n_O_\n\n"
EXAMPLE_ANSWER = "WON\nOOX\nOXX\n__X\n\nWON\nXXX\nXOO\n_O_\n\n"


def run_oracle(text):
    return subprocess.run([sys.executable, ovoxo.__file__], input=text.encode(), capture_output=True)


def answers_worked_backwards():
    """A solver with nothing in common with the oracle: a magic square, and rounds in place of recursion.

    A position is (the mover's numbers, the opponent's). Round n labels those that end in n moves.
    """
    square = (2, 7, 6, 9, 5, 1, 4, 3, 8)

    def has_line(numbers):
        return any(sum(three) == 15 for three in itertools.combinations(numbers, 3))

    grids, children, ends_in = {}, {}, {}
    for grid in itertools.product("XO_", repeat=9):
        x, o = (frozenset(n for n, mark in zip(square, grid, strict=True) if mark == m) for m in "XO")
        mine, theirs = position = (x, o) if len(x) == len(o) else (o, x)
        if len(x) - len(o) in (0, 1) and not has_line(mine):
            grids[position] = "".join(grid)
            if has_line(theirs):
                ends_in[position] = 0
            elif free := [n for n in square if n not in x | o]:
                children[position] = [(theirs, mine | {n}) for n in free]

    # The mover loses where the game ends in an even number of moves. What never gets a label is drawn.
    choices = {}
    for moves in range(1, 10):
        for position in children.keys() - ends_in.keys():
            labels = [ends_in.get(child) for child in children[position]]
            if moves - 1 in labels and (moves % 2 or all(n is not None and n < moves for n in labels)):
                ends_in[position], choices[position] = moves, children[position][labels.index(moves - 1)]
    answers = {}
    for position, options in children.items():
        choice = choices.get(position) or next(child for child in options if child not in ends_in)
        verdict = "WON" if ends_in.get(position, 0) % 2 else "CONTINUE"
        answers[grids[position]] = [verdict, *re.findall("...", grids[choice])]
    return answers


@pytest.mark.parametrize("text", [EXAMPLE, *cases.layouts(EXAMPLE)])
def test_statement_example_in_every_layout(text):
    done = run_oracle(text)
    assert (done.returncode, done.stdout.decode(), done.stderr) == (0, EXAMPLE_ANSWER, b"")


def test_agrees_with_a_solver_that_works_backwards():
    assert {board: ovoxo.answer(board).split() for board in unfinished()} == answers_worked_backwards()


def test_positions_by_number_of_marks():
    marks = Counter(9 - board.count("_") for board in reachable())
    assert [marks[n] for n in range(10)] == [1, 9, 72, 252, 756, 1260, 1520, 1140, 390, 78]


def test_outcomes_of_the_valid_inputs():
    outcomes = Counter(value(tictactoe, board).outcome for board in unfinished())
    assert outcomes == {WIN: 2836, DRAW: 1052, LOSS: 632}


@pytest.mark.parametrize(
    ("reading", "changed"),
    [
        pytest.param(lambda outcome, length: outcome, 485, id="speed ignored"),
        pytest.param(lambda outcome, length: (outcome, -length * (outcome == WIN)), 85, id="losses alike"),
        pytest.param(
            lambda outcome, length: (outcome, length == 1 if outcome == WIN else -outcome * length),
            8,
            id="only immediate wins preferred",
        ),
    ],
)
def test_answers_that_other_readings_change(reading, changed):
    def choice(board):
        return max(tictactoe.moves(board), key=lambda cell: reading(*move_value(tictactoe, board, cell)))

    assert sum(choice(board) != best_move(tictactoe, board) for board in unfinished()) == changed


def test_every_grid_is_accepted_or_refused_for_the_right_reason():
    expected = dict.fromkeys(reachable(), "finished") | dict.fromkeys(unfinished(), "valid")
    for board in map("".join, itertools.product("XO_", repeat=9)):
        try:
            reason = "is valid" if tictactoe.parse(tictactoe.rows(board)) == board else ""
        except ValueError as error:
            reason = str(error)
        assert reason.startswith("is " + expected.get(board, "unreachable")), board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must begin with the number of boards"),
        ("___ ___ ___", "must begin with the number of boards, not '___'"),
        ("-1", "must begin with the number of boards"),
        ("2 ___ ___ ___", "announces 2 boards and holds 1"),
        ("1 ___ ___", "board 1 (___/___) is malformed"),
        ("2 ___ ___ ___ X0_ ___ ___", "board 2 (X0_/___/___) is malformed"),
        ("1 ____ __ ___", "board 1 (____/__/___) is malformed"),
        ("1 O__ ___ ___", "board 1 (O__/___/___) is unreachable: X begins"),
        ("1 XXX OO_ O__", "is unreachable: play went on after X had won"),
        ("1 XXX OO_ ___", "is finished: X has won"),
        ("1 XOX XOO OXX", "is finished: it is full"),
    ],
)
def test_bad_input_says_which_board_and_why(text, message):
    done = run_oracle(text)
    assert (done.returncode, done.stdout) == (1, b"")
    [line] = done.stderr.decode().splitlines()
    assert message in line


def test_cases_are_all_the_valid_inputs():
    boards = ovoxo.read_boards(cases.join(list(cases.every_case())))
    assert sorted(boards) == sorted(unfinished())


def test_stress_inputs_are_the_largest():
    same, distinct = map(ovoxo.read_boards, cases.stress())
    assert same == [tictactoe.START] * 999
    assert len(distinct) == len(set(distinct)) == 999


def test_neither_oracle_nor_cases_loads_the_study():
    script = "import sys, ovoxo, cases; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-c", script], cwd=Path(ovoxo.__file__).parent, text=True
    )
    assert not {"lookahead", "study", "matplotlib", "golf_harness", "golf_tools"} & set(loaded.split())
