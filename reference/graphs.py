"""The study's pictures. Nothing else needs matplotlib."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chances import FirstMove
from depths import Quality
from positions import unfinished
from simulation import Match

BLUE, GREY, ORANGE = "#2b6ca3", "#d5d8dc", "#c8571b"


def _stacked_bars(axes: Axes, matches: list[Match]) -> None:
    names = [f"{match.first} v {match.second}" for match in matches]
    left = [0.0] * len(matches)
    for index, (result, colour) in enumerate(
        [("first wins", BLUE), ("drawn", GREY), ("second wins", ORANGE)]
    ):
        shares = [100 * match.results[index] / sum(match.results) for match in matches]
        bars = axes.barh(names, shares, left=left, color=colour, label=result)
        labels = [f"{share:.0f}" if share >= 4 else "" for share in shares]
        axes.bar_label(bars, labels, label_type="center", color="black" if colour == GREY else "white")
        left = [start + share for start, share in zip(left, shares, strict=True)]
    axes.set(xlim=(0, 100), ylim=(len(matches) - 0.4, -0.6), xlabel="% of games")


def pairings(matches: list[Match]) -> Figure:
    figure = Figure(figsize=(10, 6), layout="constrained")
    figure.suptitle(f"Outcomes by pairing, {sum(matches[0].results):,} games each")
    for axes, coin_toss in zip(figure.subplots(1, 2, sharey=True), (False, True), strict=True):
        _stacked_bars(axes, [match for match in matches if match.coin_toss == coin_toss])
        axes.set_title("A coin toss for the start" if coin_toss else "The first player starts, as X")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def _heat_map(axes: Axes, title: str, shares: list[float], labels: list[str]) -> None:
    low, spread = min(shares), max(shares) - min(shares) or 1
    shades = [0.1 + 0.7 * (share - low) / spread for share in shares]
    axes.pcolormesh([shades[6:], shades[3:6], shades[:3]], cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    for cell, (shade, label) in enumerate(zip(shades, labels, strict=True)):
        colour = "white" if shade > 0.6 else "black"
        axes.text(cell % 3 + 0.5, 2.5 - cell // 3, label, ha="center", va="center", color=colour)
    axes.set(title=title, aspect="equal")
    axes.set_axis_off()


def first_move_maps(moves: list[FirstMove]) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    figure.suptitle("What X wins after each first move (darker is better, on each board's own scale)")
    perfect, random, careful = figure.subplots(1, 3)
    outcomes = [move.perfect_outcome for move in moves]
    words = [("loss", "draw", "win")[outcome + 1] for outcome in outcomes]
    _heat_map(perfect, "Perfect v perfect", list(map(float, outcomes)), words)
    for axes, title, wins in (
        (random, "Random v random", [move.random_win for move in moves]),
        (careful, "Careful exploiter v random", [move.careful_win for move in moves]),
    ):
        _heat_map(axes, title, list(map(float, wins)), [f"{float(win):.1%}\n{win}" for win in wins])
    return figure


def quality_by_depth(rows: list[Quality]) -> Figure:
    figure = Figure(figsize=(10, 4), layout="constrained")
    total, depths = len(unfinished()), [row.depth for row in rows]
    figure.suptitle(f"The limited search on all {total:,} open positions")
    quality, work = figure.subplots(1, 2)
    outcomes = [100 * row.same_outcome / total for row in rows]
    moves = [100 * row.same_move / total for row in rows]
    quality.plot(depths, outcomes, "o-", color=BLUE, label="keeps the oracle's outcome")
    quality.plot(depths, moves, "s--", color=ORANGE, label="plays the oracle's move")
    quality.set(ylabel="% of positions")
    work.plot(depths, [row.nodes_unpruned for row in rows], "s--", color=ORANGE, label="without pruning")
    work.plot(depths, [row.nodes_pruned for row in rows], "o-", color=BLUE, label="with alpha-beta pruning")
    work.set(ylabel="nodes visited", yscale="log")
    for axes in (quality, work):
        axes.set(xlabel="depth, in moves of either player", xticks=depths)
        axes.grid(alpha=0.3)
        axes.legend(loc="lower right")
    return figure


def draw(folder: Path, matches: list[Match], moves: list[FirstMove], rows: list[Quality]) -> list[Path]:
    figures = {
        folder / "pairings.png": pairings(matches),
        folder / "first-moves.png": first_move_maps(moves),
        folder / "depth.png": quality_by_depth(rows),
    }
    for path, figure in figures.items():
        figure.savefig(path, dpi=100)
    return list(figures)
