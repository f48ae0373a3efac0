"""The rules of Nim: take any number from one heap. Whoever takes the last wins."""

from typing import NamedTuple

OPPONENT = {"first": "second", "second": "first"}


class Position(NamedTuple):
    heaps: tuple[int, ...]
    player: str = "first"


class Take(NamedTuple):
    heap: int
    amount: int


def turn(position: Position) -> str:
    return position.player


def moves(position: Position) -> list[Take]:
    return [Take(heap, amount) for heap, size in enumerate(position.heaps) for amount in range(1, size + 1)]


def play(position: Position, take: Take) -> Position:
    heaps = list(position.heaps)
    heaps[take.heap] -= take.amount
    return Position(tuple(heaps), OPPONENT[position.player])


def winner(position: Position) -> str | None:
    return None if any(position.heaps) else OPPONENT[position.player]


def estimate(position: Position) -> float:
    """No opinion: the XOR rule would leave the search nothing to find."""
    return 0
