from fractions import Fraction

import pytest

import census
import study
from chances import chances, first_moves
from depths import quality
from minimax import DRAW
from players import random_player
from simulation import interval, play_match, tournament


def test_counts():
    assert census.counts() == {
        "grids": 19_683,
        "reachable positions": 5_478,
        "open positions": 4_520,
        "finished positions": 958,
        "reachable, up to rotation and reflection": 765,
        "bound on games, 9!": 362_880,
        "games": 255_168,
        "games won by X": 131_184,
        "games won by O": 77_904,
        "games drawn": 46_080,
    }
    assert census.tree_widths() == [9, 72, 504, 3_024, 15_120, 54_720, 148_176, 200_448, 127_872]


def test_exact_chances_of_random_play():
    assert chances(random_player, random_player) == (Fraction(737, 1260), Fraction(8, 63), Fraction(121, 420))


def test_first_moves():
    centre = (DRAW, Fraction(97, 140), Fraction(95, 96))
    corner = (DRAW, Fraction(17, 28), Fraction(191, 192))
    edge = (DRAW, Fraction(15, 28), Fraction(379, 384))
    assert first_moves() == [corner, edge, corner, edge, centre, edge, corner, edge, corner]


def test_simulation_agrees_with_the_exact_chances():
    for match in tournament(games=2000, seed=1):
        for count, exact in zip(match.results, study.exact_results(match), strict=True):
            low, high = interval(count, 2000, confidence=0.9999)  # wide, since there are 96 of them
            assert low - 1e-12 <= exact <= high + 1e-12, match
        assert match.first != "perfect" or match.lost == 0


def test_the_seed_decides_the_simulation():
    one, again, other = (play_match("random", "random", True, 500, seed) for seed in (1, 1, 2))
    assert one == again != other


def test_wilson_interval():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 100) == pytest.approx((0, 0.0370), abs=1e-4)


@pytest.mark.slow
def test_quality_by_depth_and_the_whole_report(tmp_path, capsys):
    """One test, so that the searches are made once even when tests run in parallel."""
    assert [quality(depth)[1:] for depth in range(1, 10)] == [
        (3_986, 3_560, 16_167, 16_167),
        (4_297, 4_160, 42_990, 59_811),
        (4_420, 4_356, 92_485, 163_119),
        (4_483, 4_450, 147_953, 370_839),
        (4_506, 4_486, 212_005, 721_047),
        (4_520, 4_514, 258_064, 1_188_327),
        (4_520, 4_519, 290_420, 1_664_823),
        (4_520, 4_520, 299_438, 1_993_143),
        (4_520, 4_520, 305_133, 2_121_015),
    ]
    pytest.importorskip("matplotlib")
    study.main([str(tmp_path / "new"), "--games", "100"])
    report = capsys.readouterr().out
    for figure in ("255,168", "15,120", "737/1260", "69.3%", "60.7%", "53.6%", "191/192", "2,121,015"):
        assert figure in report
    pictures = {path.name: path.read_bytes()[:4] for path in (tmp_path / "new").iterdir()}
    assert pictures == dict.fromkeys(["pairings.png", "first-moves.png", "depth.png"], b"\x89PNG")
