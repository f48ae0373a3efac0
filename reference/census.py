"""How many positions and games tic-tac-toe has."""

from collections import Counter
from functools import cache
from math import factorial

import tictactoe
from positions import reachable, unfinished

QUARTER_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)


def images(board: str) -> set[str]:
    """The board under every rotation and reflection."""
    found = set()
    for _ in range(4):
        board = "".join(board[cell] for cell in QUARTER_TURN)
        found |= {board, "".join(reversed(tictactoe.rows(board)))}
    return found


@cache
def paths() -> Counter[str]:
    """For each position, the number of move sequences that lead to it."""
    count = Counter({tictactoe.START: 1})
    for board in reachable():
        for cell in tictactoe.moves(board):
            count[tictactoe.play(board, cell)] += count[board]
    return count


def tree_widths() -> list[int]:
    """The number of move sequences of each length from 1 to 9."""
    widths: Counter[int] = Counter()
    for board, count in paths().items():
        widths[9 - board.count(tictactoe.EMPTY)] += count
    return [widths[depth] for depth in range(1, 10)]


def counts() -> dict[str, int]:
    games: Counter[str | None] = Counter()
    for board, count in paths().items():
        if not tictactoe.moves(board):
            games[tictactoe.winner(board)] += count
    return {
        "grids": 3**9,
        "reachable positions": len(reachable()),
        "open positions": len(unfinished()),
        "finished positions": len(reachable()) - len(unfinished()),
        "reachable, up to rotation and reflection": len({min(images(board)) for board in reachable()}),
        "bound on games, 9!": factorial(9),
        "games": games.total(),
        "games won by X": games["X"],
        "games won by O": games["O"],
        "games drawn": games[None],
    }
