"""A seeded Monte Carlo simulation of tic-tac-toe matches."""

from collections import Counter
from functools import cache
from math import sqrt
from random import Random
from statistics import NormalDist
from typing import NamedTuple

import tictactoe
from players import PLAYERS, Player

play, winner = cache(tictactoe.play), cache(tictactoe.winner)  # millions of calls, on few boards


class Match(NamedTuple):
    """Results are those of `first`, who starts every game unless a coin is tossed."""

    first: str
    second: str
    coin_toss: bool
    won: int
    drawn: int
    lost: int

    @property
    def results(self) -> tuple[int, int, int]:
        return self.won, self.drawn, self.lost


def play_game(x: Player, o: Player, random: Random) -> str | None:
    """The winner's mark."""
    board, player, waiting = tictactoe.START, x, o
    while cells := player(board):
        board, player, waiting = play(board, random.choice(cells)), waiting, player
    return winner(board)


def play_match(first: str, second: str, coin_toss: bool, games: int, seed: int) -> Match:
    random = Random(f"{seed} {first} {second} {coin_toss}")  # each match can be rerun alone
    results: Counter[str] = Counter()
    for _ in range(games):
        starts = not coin_toss or random.random() < 0.5
        x, o = (first, second) if starts else (second, first)
        mark = play_game(PLAYERS[x], PLAYERS[o], random)
        results["drawn" if mark is None else "won" if (mark == "X") == starts else "lost"] += 1
    return Match(first, second, coin_toss, results["won"], results["drawn"], results["lost"])


def tournament(games: int, seed: int) -> list[Match]:
    return [
        play_match(first, second, coin_toss, games, seed)
        for coin_toss in (False, True)
        for first in PLAYERS
        for second in PLAYERS
    ]


def interval(successes: int, trials: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's interval, which keeps a width at 0% and 100%, where many of these shares lie."""
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return max(0, centre - reach), min(1, centre + reach)
