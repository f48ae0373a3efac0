"""Shorter expressions that have the values of a longer one, as far as its place needs them."""

import ast
import contextlib
import marshal
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..syntax.precedence import B
from ..syntax.splicing import Part, replaced
from ..synthesis.values import UNKNOWN, Bank, Term, term_of, value_of
from ..trials.probe import Plan, Probe, watchable
from .program import Program
from .source import Role, Source, Variants

_TESTS, _ROWS_PER_TEST, _MOST_SITES, _MOST_NAMES = 5, 3, 400, 12
_LONGEST_VALUE, _LONGEST_TERM, _MOST_EFFORT = 4000, 24, 8
_GUESSES = 150
"""For each site and effort: how many expressions of its kind are tried although their values differ."""
_GATHERERS = ("set", "min", "max", "any", "all", "sorted", "sum")


def _plain(value: Any) -> Any:
    """Lists and tuples count alike, and so do True and 1."""
    if type(value) in (list, tuple):
        return [*map(_plain, value)] if value and type(value[0]) in (list, tuple) else [*value]
    return int(value) if type(value) is bool else value


_VIEWS: dict[str, Callable[[Any], Any]] = {
    "value": _plain,
    "truth": bool,
    "items": lambda value: sorted({*map(repr, value)}),
    "length": len,
}


def _key(view: str, values: tuple[Any, ...]) -> bytes | None:
    with contextlib.suppress(TypeError, ValueError):
        return marshal.dumps([*map(_VIEWS[view], values)], 2)
    return None


def _views(node: ast.expr, program: Program) -> list[str]:
    """What of the value may be all that matters."""
    parent: Any = program.facts.parents[node]
    if program.facts.is_test(node) or isinstance(parent, ast.BoolOp):
        return ["value", "truth"]
    is_gathered = getattr(getattr(parent, "func", None), "id", "") in _GATHERERS or isinstance(
        parent, ast.Starred | ast.Compare
    )
    return (
        ["value", "items", "length"]
        if getattr(parent, "iter", None) is node
        else ["value", "items"]
        if is_gathered
        else ["value"]
    )


@dataclass
class _Site:
    part: Part
    term: Term
    views: list[str]
    guesses: int = 0


@dataclass
class _Scene:
    """Sites that were evaluated in the same states, so that one bank serves them all."""

    leaves: list[tuple[int, Term]]
    sites: list[_Site] = field(default_factory=list)


class Values(Source):
    name, role, share, slack, mends = "values", Role.STUDY, 3, 0.0005, True

    def _scenes(self, program: Program) -> list[_Scene]:
        assert program.tree
        facts, tester, random = program.facts, self.context.tester, self.context.random
        nodes = [
            node
            for node in watchable(program.tree)
            if node in program.part_of and len(program.part_of[node].text) > 1
        ]
        nodes = sorted(nodes, key=lambda node: -len(program.part_of[node].text))[:_MOST_SITES]
        names = {
            node: [*dict.fromkeys(each.name for each in facts.visible(node))][:_MOST_NAMES] for node in nodes
        }
        probe = Probe.at(tester.screen, program.tree, names, program.version)
        rows: dict[int, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        tests = tester.tests[:2] + random.sample(tester.tests[2:], len(tester.tests[2:]))
        for test in self.context.deadline.within(0.3).over(tests[:_TESTS]):
            seen = defaultdict(list)
            plan = Plan(longest=_LONGEST_VALUE, thins_out=True)
            for (site, state), value in probe.run(test.text, 0.3 + 40 * test.seconds, plan).rows:
                seen[site].append((state, value))
            wanted = _ROWS_PER_TEST * _TESTS // min(_TESTS, len(tests))
            for site, found in seen.items():
                rows[site] += found[:: -max(1, len(found) // wanted)][:wanted]
        scenes: dict[object, _Scene] = {}
        for site, found in sorted(rows.items()):
            part, states = program.part_of[nodes[site]], tuple(state for state, _ in found)
            if term := _term(part.text, part.binding, [value for _, value in found]):
                if (key := (*names[part.node], states)) not in scenes:
                    columns = zip(names[part.node], zip(*states, strict=True), strict=False)
                    leaves = (_term(name.encode(), B.ATOM, column) for name, column in columns)
                    scenes[key] = _Scene([(1, leaf) for leaf in leaves if leaf and leaf.kinds != "t"])
                scenes[key].sites.append(_Site(part, term, _views(part.node, program)))
                scenes[key].leaves.append((2 if len(part.text) > 3 else 3, term))
        return list(scenes.values())

    def _search(self, program: Program, scene: _Scene, bank: Bank, effort: int) -> Variants:
        wanted: dict[str, dict[bytes | None, list[_Site]]] = defaultdict(lambda: defaultdict(list))
        by_kind = defaultdict(list)
        for site in scene.sites:
            site.guesses = _GUESSES
            by_kind[site.term.kinds[0].replace("t", "l")].append(site)
            for view in site.views:
                if key := _key(view, site.term.values):
                    wanted[view][key].append(site)
        longest = max(site.part.end - site.part.start for site in scene.sites)
        for term in bank.of_effort(effort, longest if effort < 6 else min(longest, _LONGEST_TERM)):
            if term is None:
                yield None
                continue
            views = [view for view in wanted if view in ("value", "truth") or term.kinds[0] != "n"]
            for site in (site for view in views for site in wanted[view].get(_key(view, term.values), ())):
                if len(term.text) <= site.part.end - site.part.start and term.text != site.part.text:
                    yield (
                        "Use a shorter expression with the same values",
                        replaced(program.text, site.part, term.text, term.binding),
                    )
            for site in by_kind[term.kinds[0].replace("t", "l")]:
                if len(term.text) < site.part.end - site.part.start and (
                    site.guesses > 0 or _is_close(term, site.term)
                ):
                    site.guesses -= 1
                    yield (
                        "Use another short expression",
                        replaced(program.text, site.part, term.text, term.binding),
                    )

    def variants(self, program: Program) -> Variants:
        if not self.context.wishes.enumerates:
            return
        try:
            scenes = self._scenes(program)
        except (ValueError, RecursionError):  # the probe's calls nest it too deeply, or cannot be spelled
            return
        banks = [Bank(scene.leaves, len(scene.sites[0].term.values), program.version) for scene in scenes]
        for effort in range(1, _MOST_EFFORT + 1):
            for number, (scene, bank) in enumerate(zip(scenes, banks, strict=True)):
                if effort < 6 or self.context.is_mine(number):
                    yield from self._search(program, scene, bank, effort)


def _term(text: bytes, binding: int, spellings: Any) -> Term | None:
    values = tuple(UNKNOWN if each is None else value_of(each) for each in spellings)
    is_lazy = any(each and each.startswith(("iter(", "range(")) for each in spellings)
    return None if any(value is UNKNOWN for value in values) else term_of(text, binding, values, is_lazy)


def _is_close(term: Term, target: Term) -> bool:
    """It agrees on most rows, and not just by being the usual value."""
    agreeing = [one for one, other in zip(term.values, target.values, strict=True) if one == other]
    return 5 * len(agreeing) >= 4 * len(target.values) and any(each != agreeing[0] for each in agreeing)
