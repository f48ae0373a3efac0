"""Perfect play in any finite game of two players who see everything and take turns."""

from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")

WIN, DRAW, LOSS = 1, 0, -1


class Game(Hashable, Protocol[State, Move]):
    """All that the search knows of a game. A module with these four functions will do."""

    def turn(self, state: State, /) -> str: ...

    def moves(self, state: State, /) -> Sequence[Move]:
        """Empty once the game is over."""

    def play(self, state: State, move: Move, /) -> State: ...

    def winner(self, state: State, /) -> str | None: ...


class Value(NamedTuple):
    """How the game ends for the player to move, and after how many moves."""

    outcome: int
    length: int


def preference(value: Value) -> tuple[int, int]:
    """A win beats a draw beats a loss. Wins are better fast, losses slow, and draws are all alike."""
    return value.outcome, -value.outcome * value.length


def final_outcome(game: Game[State, Move], state: State) -> int:
    winner = game.winner(state)
    if winner is None:
        return DRAW
    return WIN if winner == game.turn(state) else LOSS


def side(game: Game[State, Move], before: State, after: State) -> int:
    """-1 where the turn has passed, since one player's win is the other's loss."""
    return 1 if game.turn(before) == game.turn(after) else -1


@cache
def value(game: Game[State, Move], state: State) -> Value:
    options = [move_value(game, state, move) for move in game.moves(state)]
    return max(options, key=preference) if options else Value(final_outcome(game, state), 0)


def move_value(game: Game[State, Move], state: State, move: Move) -> Value:
    after = game.play(state, move)
    outcome, length = value(game, after)
    return Value(side(game, state, after) * outcome, length + 1)


def best_move(game: Game[State, Move], state: State) -> Move:
    """Among equals, the first."""
    return max(game.moves(state), key=lambda move: preference(move_value(game, state, move)))
