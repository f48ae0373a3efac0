"""Shorter expressions that have the values of a longer one, as far as its place needs them."""

import ast
import marshal
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from golf_harness.running.probe import watchable
from golf_harness.running.work import Work

from ..syntax.precedence import B
from ..syntax.splicing import Part, replaced
from ..synthesis.values import Term, TermBank, recorded
from ..trials.recordings import Recording, recordings
from .program import Program
from .source import Role, Source, Variant, Variants

_MOST_SITES, _MOST_NAMES = 400, 12
_LONGEST_TERM, _MOST_EFFORT, _FIRST_SHARED_EFFORT = 24, 9, 5
_FORMULA_LENGTHS = {2: range(3, 8), 4: range(3, 6), 5: range(3, 8), 7: range(8, 9)}
"""After each of these efforts, the numbers found so far go into arithmetic of these lengths."""
_GUESSES = 60
"""For each site and effort: how many expressions of its kind are tried although their values differ."""
_FIRST_ROWS = 2
"""Most expressions differ from every site already in these, and the rest need not be viewed."""
_BYTES_READ_IN_A_UNIT, _RECORDING_WORK_A_BYTE = 2000, 4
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
    try:
        return marshal.dumps([*map(_VIEWS[view], values)], 2)
    except (TypeError, ValueError):
        return None


@dataclass
class _Site:
    part: Part
    term: Term
    views: list[str]
    """What of the value may be all that matters."""
    guesses: int = 0
    """How many more it may get at this effort."""

    @classmethod
    def of(cls, part: Part, term: Term, program: Program) -> "_Site":
        parent: Any = program.facts.parents[part.node]
        callee = getattr(getattr(parent, "func", None), "id", "")
        is_bool = {*map(type, term.values)} == {bool}
        if is_bool or program.facts.is_test(part.node) or isinstance(parent, ast.BoolOp):
            return cls(part, term, ["value", "truth"])
        if getattr(parent, "iter", None) is part.node:
            return cls(part, term, ["value", "items", "length"])
        if callee in _GATHERERS or isinstance(parent, ast.Starred | ast.Compare):
            return cls(part, term, ["value", "items"])
        return cls(part, term, ["value"])

    @property
    def room(self) -> int:
        return self.part.end - self.part.start

    def holds(self, other: "_Site") -> bool:
        return self.part.start <= other.part.start and other.part.end <= self.part.end


class _Study:
    """Of one recording."""

    def __init__(self, program: Program, recording: Recording, wanted: Sequence[Part], work: Work) -> None:
        self._program, self._work = program, work
        parts = {program.part_of[node]: column for node, column in recording.sites.items()}
        terms = {part: recorded(part.text, part.binding, column) for part, column in parts.items()}
        columns = [*recording.sites.values(), *recording.variables.values()]
        work.add(sum(len(each or "") + 20 for column in columns for each in column) / _BYTES_READ_IN_A_UNIT)
        self._present = [_Site.of(part, term, program) for part, term in terms.items() if term]
        self.sites = [site for site in self._present if site.part in wanted and site.room > 1]
        variables = (recorded(name.encode(), B.ATOM, column) for name, column in recording.variables.items())
        leaves = [(1, term) for term in variables if term and term.kinds != "t"]
        leaves += [(2 if site.room > 3 else 3, site.term) for site in self._present if site.room > 1]
        self.guesses: list[Variant] = []
        """Each costs a run and few are right, so they wait until the likelier finds are out."""
        self._bank = TermBank(leaves, len(next(iter(parts.values()))), program.version, work)

    def _with(self, site: _Site, step: str, text: bytes, binding: int) -> tuple[str, bytes]:
        return step, replaced(self._program.text, site.part, text, binding)

    def expressions(self, effort: int) -> Variants:
        wanted: dict[str, dict[bytes | None, list[_Site]]] = defaultdict(lambda: defaultdict(list))
        beginnings = defaultdict(set)
        by_kind = defaultdict(list)
        for site in self.sites:
            site.guesses = _GUESSES
            by_kind[site.term.family].append(site)
            for view in site.views:
                if key := _key(view, site.term.values):
                    wanted[view][key].append(site)
                    beginnings[view].add(_key(view, site.term.values[:_FIRST_ROWS]))
        longest = max(site.room for site in self.sites)
        for term in self._bank.of_effort(effort, longest if effort < 6 else min(longest, _LONGEST_TERM)):
            if term is None:
                yield None
                continue
            views = [view for view in wanted if view in ("value", "truth") or term.family != "n"]
            for view in views:
                if _key(view, term.values[:_FIRST_ROWS]) not in beginnings[view]:
                    continue
                for site in wanted[view].get(_key(view, term.values), ()):
                    is_equal = _key(view, term.everywhere or ()) == _key(view, site.term.everywhere or ())
                    if is_equal and len(term.text) <= site.room:
                        yield self._with(site, "Use a shorter expression with the same values", *term[:2])
            for site in by_kind[term.family]:
                if len(term.text) < site.room and (site.guesses > 0 or _is_close(term, site.term)):
                    site.guesses -= 1
                    self.guesses.append(self._with(site, "Use another short expression", *term[:2]))

    def formulas(self, site: _Site, lengths: range) -> Variants:
        from ..synthesis.equals import equal_formulas  # NumPy is slow to import

        outer = {other.term.text for other in self._present if other.holds(site)}
        inner = [other.term for other in self._present if site.holds(other) and other.term.family == "n"]
        terms = [term for term in inner + self._bank.numbers if term.text not in outer]
        for view in site.views[:2] if "truth" in site.views else site.views[:1]:
            found = equal_formulas(site.term, terms, lengths, view == "truth", site.part.floor, self._work)
            for text in found:
                yield self._with(site, "Use a shorter formula with the same values", text, B.ATOM)
            yield None


def _is_close(term: Term, target: Term) -> bool:
    """It agrees on most rows, and not just by being the usual value."""
    agreeing = [one for one, other in zip(term.values, target.values, strict=True) if one == other]
    return 5 * len(agreeing) >= 4 * len(target.values) and any(each != agreeing[0] for each in agreeing)


class Values(Source):
    name, role, share = "values", Role.STUDY, 3

    def variants(self, program: Program) -> Variants:
        return self.of_parts(program, program.parts) if self.context.settings.enumerates else iter(())

    def _recordings(self, program: Program) -> list[Recording]:
        assert program.tree
        context = self.context
        nodes = [node for node in watchable(program.tree) if node in program.part_of]
        nodes = [
            node
            for node in nodes
            if not isinstance(node, ast.Constant) or len(program.part_of[node].text) > 1
        ]
        names = {
            node: [*dict.fromkeys(each.name for each in program.facts.visible(node))][:_MOST_NAMES]
            for node in sorted(nodes, key=lambda node: -len(program.part_of[node].text))[:_MOST_SITES]
        }
        context.work.add(_RECORDING_WORK_A_BYTE * len(program.text))
        try:
            return recordings(context.tester, program.tree, names, context.random)
        except (ValueError, RecursionError):  # the probe's calls nest it too deeply, or cannot be spelled
            return []

    def of_parts(self, program: Program, parts: Sequence[Part]) -> Variants:
        studies = [
            _Study(program, recording, parts, self.context.work) for recording in self._recordings(program)
        ]
        studies = [study for study in studies if study.sites]
        studies.sort(key=lambda study: -sum(site.room for site in study.sites))
        for effort in range(1, _MOST_EFFORT + 1):
            mine = [study for at, study in enumerate(studies) if self.context.is_mine(at)]
            for study in studies if effort < _FIRST_SHARED_EFFORT else mine:
                yield from study.expressions(effort)
                if effort in _FORMULA_LENGTHS:
                    for site in study.sites:
                        if site.term.kinds.startswith("ni") and site.room > 3:
                            yield from study.formulas(site, _FORMULA_LENGTHS[effort])
            if effort >= _FIRST_SHARED_EFFORT:
                for study in mine:
                    yield from study.guesses
                    study.guesses.clear()
