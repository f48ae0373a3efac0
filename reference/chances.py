"""Exact chances in tic-tac-toe, from the whole tree."""

from fractions import Fraction
from functools import cache
from statistics import mean
from typing import NamedTuple

import tictactoe
from minimax import move_value, value
from players import Player, random_player

OPENINGS = [tictactoe.play(tictactoe.START, cell) for cell in range(9)]


class Chances(NamedTuple):
    x_wins: Fraction
    drawn: Fraction
    o_wins: Fraction


@cache
def chances(x: Player, o: Player, board: str = tictactoe.START) -> Chances:
    if not tictactoe.moves(board):
        return Chances(*(Fraction(tictactoe.winner(board) == result) for result in ("X", None, "O")))
    player = x if tictactoe.turn(board) == "X" else o
    branches = [chances(x, o, tictactoe.play(board, cell)) for cell in player(board)]
    return Chances(*map(mean, zip(*branches, strict=True)))


@cache
def careful_win(board: str) -> Fraction:
    """X's best chance to beat a random O by moves that never worsen the result under perfect play."""
    moves = tictactoe.moves(board)
    if not moves:
        return Fraction(tictactoe.winner(board) == "X")
    if tictactoe.turn(board) == "O":
        return mean(careful_win(tictactoe.play(board, cell)) for cell in moves)
    result = value(tictactoe, board).outcome
    safe = [cell for cell in moves if move_value(tictactoe, board, cell).outcome == result]
    return max(careful_win(tictactoe.play(board, cell)) for cell in safe)


class FirstMove(NamedTuple):
    perfect_outcome: int
    random_win: Fraction
    careful_win: Fraction


def first_moves() -> list[FirstMove]:
    """What each of the nine cells is worth to X."""
    return [
        FirstMove(
            move_value(tictactoe, tictactoe.START, cell).outcome,
            chances(random_player, random_player, board).x_wins,
            careful_win(board),
        )
        for cell, board in enumerate(OPENINGS)
    ]
