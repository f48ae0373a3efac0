"""Every file in solutions/ against the oracle: all positions, then inputs drawn by Hypothesis."""

from pathlib import Path

import pytest

from golf_harness import check, solutions


@pytest.mark.parametrize("path", solutions(Path(__file__).parent), ids=lambda path: path.name)
@pytest.mark.slow
def test_solution(path):
    result = check(path, seed=1)
    assert result.accepted, str(result)
    assert result.exhaustive
