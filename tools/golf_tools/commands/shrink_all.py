"""golf shrink --all"""

import contextlib
import json
import os
from collections.abc import Sequence
from pathlib import Path

import click

from golf_harness import ProblemError
from golf_harness.problem.files import shown
from golf_harness.problem.finding import load_place
from golf_harness.problem.workspace import Workspace

from ..contest.campaign import Campaign, Entry
from ..contest.slices import Cluster
from ..contest.survey import Contest, Terms
from ..shrink.session import Options
from . import notices, terminal
from .destination import Destination


def _require_apart(contest: Contest, folder: Path) -> None:
    """Results never land on candidates, or where they would become ones."""
    place = contest.place
    for name in contest.names:
        target = Path(os.path.realpath(folder / f"{name}.py"))
        with contest.bearing_with(name):
            problem = contest.problem(name)
            taken = {os.path.realpath(path) for path in (*problem.solutions(), *problem.files())}
            is_among = problem.has_folder and target.parent == (problem.root / "solutions").resolve()
            is_matched = isinstance(place, Workspace) and any(
                each.known_name(folder.absolute() / target.name, [name]) for each in place.patterns
            )
            if str(target) in taken or is_among or is_matched:
                break
    else:
        return
    raise ProblemError(
        f"{shown(folder)}: candidates lie here, and --all never touches those; name another folder"
    )


def shrink_all(
    folder: Path,
    options: Options,
    seed: int | None,
    only: Sequence[str],
    scheduler: str | None,
    as_json: bool,
) -> int:
    contest = Contest(place := load_place(Path()), only)
    notices.note_strays(place)
    _require_apart(contest, folder)
    folder.mkdir(parents=True, exist_ok=True)
    destinations = {
        name: Destination(folder / f"{name}.py", contest.problem(name))
        for name in contest.names
        if name not in contest.broken
    }

    def write(entry: Entry, source: bytes) -> None:
        destinations[entry.problem.name].write(source)
        unit = entry.metric.unit
        terminal.note(f"{shown(entry.target)}: {entry.size} {unit} as submitted ({-entry.gained:+})")

    with contextlib.ExitStack() as stack:
        cluster = stack.enter_context(contextlib.closing(Cluster(scheduler))) if scheduler else None
        campaign = Campaign(
            contest,
            Terms(place.store, (), seed, confines_all=bool(options.model)),
            folder,
            options,
            write,
            cluster,
        )
        show = stack.enter_context(terminal.status_line())
        try:
            campaign.run(lambda: show(f"{_progress(campaign)}; {campaign.deadline.left:.0f} s left"))
        except KeyboardInterrupt:
            terminal.note("Interrupted.")
    for line in dict.fromkeys(campaign.notes):
        terminal.note(line)
    terminal.note(f"{_progress(campaign)}.")
    if as_json:
        rows = [
            {"name": each.problem.name, "size": each.size, "gained": each.gained, "slices": each.slices}
            for each in campaign.entries
        ]
        click.echo(json.dumps({"problems": rows, "broken": contest.broken}))
    if campaign.lost or (cluster and not campaign.proposals):
        terminal.note(
            f"{campaign.lost:,} slices were lost. Has the cluster any workers, with golfbench installed?"
        )
    if campaign.unsolved:
        terminal.note(f"No passing candidate to start from: {terminal.some_of(sorted(campaign.unsolved))}")
    notices.note_broken(contest.broken)
    return 2 if contest.broken else int(not any(entry.slices for entry in campaign.entries))


def _progress(campaign: Campaign) -> str:
    gains, unit = [entry.gained for entry in campaign.entries], campaign.contest.place.config.score
    searched = sum(entry.slices > 0 for entry in campaign.entries)
    return (
        f"{sum(gains):,} {unit} off {sum(map(bool, gains)):,} problems; "
        f"{searched:,} of {len(gains):,} searched, {campaign.proposals:,} proposals"
    )
