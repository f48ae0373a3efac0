"""The positions that can arise in tic-tac-toe."""

from functools import cache

import tictactoe


@cache
def reachable() -> list[str]:
    """Every position, by number of marks."""
    boards = [tictactoe.START]
    layer = boards.copy()
    while layer:
        layer = sorted({tictactoe.play(board, cell) for board in layer for cell in tictactoe.moves(board)})
        boards += layer
    return boards


@cache
def unfinished() -> list[str]:
    return [board for board in reachable() if tictactoe.moves(board)]
