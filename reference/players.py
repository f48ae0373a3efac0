"""Ways to play tic-tac-toe. A player gives the moves that it likes best, and one is drawn at random."""

from collections.abc import Callable
from functools import cache

import tictactoe
from lookahead import Lookahead
from minimax import move_value, preference, value

Player = Callable[[str], list[int]]


@cache
def random_player(board: str) -> list[int]:
    return tictactoe.moves(board)


@cache
def perfect_player(board: str) -> list[int]:
    best = preference(value(tictactoe, board))
    return [cell for cell in tictactoe.moves(board) if preference(move_value(tictactoe, board, cell)) == best]


def limited_player(depth: int) -> Player:
    return cache(Lookahead(tictactoe, depth).best_moves)


PLAYERS: dict[str, Player] = {
    "random": random_player,
    "depth 1": limited_player(1),
    "depth 2": limited_player(2),
    "perfect": perfect_player,
}
