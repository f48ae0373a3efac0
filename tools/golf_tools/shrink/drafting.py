"""Other programs to start from, written from the answers alone."""

import time
from collections.abc import Iterator

from golf_harness.judging.judge import Judge
from golf_harness.running.interpreters import Version

from ..drafts.examples import examples_in
from ..trials.pool import Test


def drafts(judge: Judge, tests: list[Test], version: Version, seconds: float) -> Iterator[tuple[str, str]]:
    """Each with the name of its step. They fit the examples, so they are for where those are all."""
    if judge.inputs.has_hidden_tests or not judge.driver.answers_each_case or version < (3, 8):
        return
    if examples := examples_in(tests):
        from ..drafts import induction, pipelines  # NumPy is slow to import

        name, began = judge.driver.kept[0], time.monotonic()
        for text in induction.drafts(name, examples, began + 0.7 * seconds):
            yield "Start anew: repaint cells by what lies around them", text
        for text in pipelines.drafts(name, examples, time.monotonic() + min(0.3 * seconds, 4)):
            yield "Start anew: cut, turn and repeat the grid", text
