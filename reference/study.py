"""Count, simulate and draw tic-tac-toe."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import census
from chances import FirstMove, chances, first_moves
from depths import Quality, quality
from explain import OUTCOMES
from players import PLAYERS, random_player
from positions import unfinished
from simulation import Match, interval, tournament

CELL_KINDS = {"centre": 4, "corner": 0, "edge": 1}


def print_table(title: str, rows: Iterable[Sequence[object]]) -> None:
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    print(title)
    for first, *rest in cells:
        print("", first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")
    print(flush=True)


def print_counts() -> None:
    print_table("Counts", census.counts().items())
    print_table("Width of the game tree", [["depth", *range(1, 10)], ["width", *census.tree_widths()]])


def exact_results(match: Match) -> list[float]:
    first, second = PLAYERS[match.first], PLAYERS[match.second]
    starting = chances(first, second)
    otherwise = chances(second, first)[::-1] if match.coin_toss else starting
    return [float(one + other) / 2 for one, other in zip(starting, otherwise, strict=True)]


def match_row(match: Match) -> list[str]:
    games = sum(match.results)
    row = [f"{match.first} v {match.second}"]
    for count in match.results:
        low, high = interval(count, games)
        row.append(f"{100 * count / games:.1f} ({100 * low:.1f}-{100 * high:.1f})")
    return [*row, " ".join(f"{100 * share:5.1f}" for share in exact_results(match))]


def print_matches(matches: list[Match], games: int, seed: int) -> None:
    for coin_toss, start in ((False, "the first player starts, as X"), (True, "a coin toss for the start")):
        print_table(
            f"Simulation, {start}: % of {games:,} games (95% interval), seed {seed}",
            [
                ["pairing", "first wins", "drawn", "second wins", "exact"],
                *(match_row(match) for match in matches if match.coin_toss == coin_toss),
            ],
        )
    exact = zip(("starter wins", "drawn", "other wins"), chances(random_player, random_player), strict=True)
    print_table("Random v random, exactly", [[name, share, f"{float(share):.1%}"] for name, share in exact])


def print_first_moves(moves: list[FirstMove]) -> None:
    rows = [["cell", "perfect play", "random v random", "careful exploiter v random"]]
    for kind, cell in CELL_KINDS.items():
        outcome, *wins = moves[cell]
        rows.append([kind, OUTCOMES[outcome], *(f"{win} = {float(win):.1%}" for win in wins)])
    print_table("The first move: its result, and X's chance to win", rows)


def print_depths(qualities: list[Quality]) -> None:
    total = len(unfinished())
    rows: list[Sequence[object]] = [["depth", "same outcome", "same move", "nodes, pruned", "unpruned"]]
    for depth, same_outcome, same_move, pruned, unpruned in qualities:
        shares = [f"{count:,} = {count / total:7.2%}" for count in (same_outcome, same_move)]
        rows.append([depth, *shares, pruned, unpruned])
    print_table(f"The limited search beside the oracle, on all {total:,} open positions", rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="where the graphs go (default: draw none)")
    parser.add_argument("--games", type=int, default=10_000, help="for each pairing (default 10000)")
    parser.add_argument("--seed", type=int, default=1, help="of the simulation (default 1)")
    options = parser.parse_args(arguments)
    if options.games < 1:
        parser.error("--games must be at least 1")

    print_counts()
    print_matches(matches := tournament(options.games, options.seed), options.games, options.seed)
    print_first_moves(moves := first_moves())
    print_depths(qualities := [quality(depth) for depth in range(1, 10)])
    if options.folder:
        try:
            from graphs import draw

            options.folder.mkdir(parents=True, exist_ok=True)
            print("Graphs:", *draw(options.folder, matches, moves, qualities), sep="\n  ")
        except ModuleNotFoundError as error:
            sys.exit(f"The graphs need matplotlib ({error}): pip install matplotlib")
        except OSError as error:
            sys.exit(f"{options.folder}: cannot write the graphs: {error.strerror}")


if __name__ == "__main__":
    main()
