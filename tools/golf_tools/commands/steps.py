"""Saying how a search is going, and what it did."""

import dataclasses
import difflib
import math
import re
import textwrap
from collections import Counter
from collections.abc import Iterator

from ..shrink.messages import Effort, Found
from ..shrink.session import Session
from . import notices
from .display import harmless
from .waste import pasting_warning

MOST_STEPS_SHOWN = 25
CONTEXT = 3
EXCERPT = 48


def _excerpts(before: bytes, after: bytes) -> str:
    """The part of a step that saved most, with a little of what is around it."""
    old, new = (re.findall(r"(?s)\w+|.", each.decode(errors="replace")) for each in (before, after))
    hunks = (
        ("".join(old[hunk[0][1] : hunk[-1][2]]), "".join(new[hunk[0][3] : hunk[-1][4]]))
        for hunk in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT)
    )
    parts = max(hunks, key=lambda hunk: len(hunk[0]) - len(hunk[1]), default=("", ""))
    return "  ->  ".join(
        harmless(part.replace("\n", "\\n")[:EXCERPT]) + ("..." if len(part) > EXCERPT else "")
        for part in parts
    )


def status(session: Session) -> str:
    leader, best, deadline = session.ledger.leader, session.ledger.best, session.deadline
    size = (
        f"best {leader.size} {session.metric.unit} ({best.found.size if best else 'none'} confirmed)"
        if leader
        else "no program yet"
    )
    left = f"{deadline.left:.0f} s left" if deadline.left else "confirming"
    if session.options.work < math.inf:
        left = f"{session.work:,} of {session.options.work:,} units of work"
    rate = session.workers.variants / deadline.spent
    return f"{size}, {left}, " + (f"{rate:,.0f} proposals a second" if rate else "preparing the tests")


def _by_source(found: Found) -> Counter[str]:
    saved: Counter[str] = Counter()
    for step, amount in found.steps.items():
        saved[step.source] += amount
    return saved


def _work(session: Session) -> int:
    return session.work if session.options.work == math.inf else int(session.options.work)


def as_json(session: Session, found: Found) -> dict[str, object]:
    saved, efforts = _by_source(found), session.workers.efforts
    return {
        "steps": [
            {"source": step.source, "step": step.name, "saved": amount}
            for step, amount in found.steps.items()
            if amount
        ],
        "sources": {
            name: {"saved": saved[name], **dataclasses.asdict(efforts.get(name, Effort()))}
            for name in (*efforts, *saved)
        },
        "ties": [tie.decode("latin-1") for tie in session.ties],
        "variants": session.workers.variants,
        "basis": session.basis,
        "seed": session.judge.inputs.seed,
        "work": _work(session),
        "workers": session.worker_count,
    }


def _credit(session: Session, found: Found) -> Iterator[str]:
    saved, unit = _by_source(found), session.metric.unit
    if "model" not in saved:
        yield "No reply of the model led to the result: all of the gain came from the search."
        return
    by_search = saved.total() - saved["model"]
    gain = f", {saved['model']} fewer than the start" if session.original else ""
    yield f"The model's reply had {found.size + by_search} {unit}{gain}."
    yield f"The search took {by_search} more off."


def report(name: str, session: Session, found: Found) -> Iterator[str]:
    config, by_name = session.judge.problem.config, Counter[str]()
    for step, amount in found.steps.items():
        by_name[step.name] += amount
    steps = sorted((step for step in by_name.items() if step[1]), key=lambda step: -abs(step[1]))
    listed, rest = sorted(steps[:MOST_STEPS_SHOWN], key=lambda step: -step[1]), steps[MOST_STEPS_SHOWN:]
    if rest:
        listed.append((f"{len(rest)} other kinds of step", sum(saved for _, saved in rest)))
    examples = {
        step.name: example for step, example in sorted(found.examples.items(), key=lambda entry: entry[1][0])
    }
    for step_name, saved in listed:
        yield f"{-saved:+6}  {step_name}"
        if saved > 0 and step_name in examples:
            yield f"          {_excerpts(*examples[step_name][1:])}"
    for tie in session.ties:
        yield f"As short:\n{textwrap.indent(tie.decode(errors='replace'), '    ')}"
    yield from session.notes
    if session.options.model:
        yield from _credit(session, found)
    effort = f"{session.workers.variants:,} proposals in {session.deadline.spent:.0f} s"
    before = f"{session.original.size} -> " if session.original else ""
    yield f"{name}: {before}{found.size} {session.metric.unit} ({effort})"
    yield f"It passes {session.basis}."
    if session.workers.variants:
        yield from notices.fitting_note(session.judge)
    yield notices.repeating_note(session.judge, _work(session), session.worker_count, session.can_be_repeated)
    yield from pasting_warning(found.text)
    if config.source is not None and found.size > config.source:
        yield f"It is still {found.size - config.source} over the limit of {config.source}."
