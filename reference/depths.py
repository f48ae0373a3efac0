"""How far one must look in tic-tac-toe, and what looking costs."""

from functools import cache
from typing import NamedTuple

import tictactoe
from lookahead import Lookahead
from minimax import best_move, move_value, value
from positions import unfinished


class _RememberedRules:
    """The same rules, each worked out once for a board: the study meets a board hundreds of times."""

    turn = staticmethod(cache(tictactoe.turn))
    moves = staticmethod(cache(tictactoe.moves))
    play = staticmethod(cache(tictactoe.play))
    winner = staticmethod(cache(tictactoe.winner))
    estimate = staticmethod(cache(tictactoe.estimate))


RULES = _RememberedRules()


class Quality(NamedTuple):
    """Sums over all open positions."""

    depth: int
    same_outcome: int
    same_move: int
    nodes_pruned: int
    nodes_unpruned: int


@cache
def unpruned_nodes(board: str, depth: int) -> int:
    """What a search without pruning visits: the whole tree, which can be counted without walking it."""
    moves = RULES.moves(board) if depth else []
    return sum(1 + unpruned_nodes(RULES.play(board, cell), depth - 1) for cell in moves)


@cache
def _search(board: str, depth: int) -> tuple[int, int]:
    search: Lookahead[str, int] = Lookahead(RULES, depth)
    return search.best_move(board), search.visited


def quality(depth: int) -> Quality:
    same_outcome = same_move = pruned = unpruned = 0
    for board in unfinished():
        cell, visited = _search(board, min(depth, board.count(tictactoe.EMPTY)))
        same_outcome += move_value(tictactoe, board, cell).outcome == value(tictactoe, board).outcome
        same_move += cell == best_move(tictactoe, board)
        pruned += visited
        unpruned += unpruned_nodes(board, depth)
    return Quality(depth, same_outcome, same_move, pruned, unpruned)
