"""Choosing what to try next, among the catalogue's rewrites."""

import ast
import functools
import itertools
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from golf_harness.running.syntax import parse_quietly

from ..analysis.facts import Facts
from ..analysis.renaming import choose_names, renaming_edit
from ..rewrites import toolkit as t
from ..rewrites.catalogue import CATALOGUE
from ..rewrites.rewrite import Rewrite
from ..syntax.trees import Edit
from ..synthesis.equals import equals
from ..synthesis.lookups import Lookups
from ..trials.pool import TestPool
from .messages import Job

Proposal = tuple[str, Edit]
MUTATION_SHARE = 0.5
PAIR_SHARE = 0.15
"""Of the mutations: those joined by a second one close by, since some changes are right only together."""
MOST_OFFERS = 400
BORROWING_SHARE = 0.08
TABLE_SHARE = 0.1
_DELETION = next(rewrite for rewrite in CATALOGUE if rewrite.name == "delete_run")
_CUTS = [
    rewrite for rewrite in CATALOGUE if rewrite.name in ("unwrap_block", "delete_operand", "delete_item")
]
WATCHING_SECONDS = 0.4
DRAWS_PER_REVIEW = 2000


@dataclass(eq=False)
class _Record:
    """How a rewrite has fared on this program of late."""

    rewrite: Rewrite
    draws: float = 0
    offers: float = 0
    seconds: float = 0
    breadth: int = 0
    """How many edits it offered for the whole program, when last asked."""

    @property
    def weight(self) -> float:
        """Most of the catalogue does not apply to any one program, and some of it is slow."""
        applies = (self.offers + 0.3) / (self.draws + 3)
        return float((not self.rewrite.blind) * applies**0.5 / (1 + 2000 * self.seconds / (self.draws + 3)))


class Proposer:
    def __init__(self, job: Job, pool: TestPool, rng: random.Random) -> None:
        version, kept = job.version, job.driver.kept
        self._donated = [node for donor in job.donors for node in t.values_in(parse_quietly(donor))]
        self._version, self._pool, self._random = version, pool, rng
        self._records = [
            _Record(each) for each in CATALOGUE if each.since <= version and each.fits <= job.knows_all_inputs
        ]
        self._mutations = [record.rewrite for record in self._records if record.rewrite.blind]
        self._weights: list[float] = []
        self._mutation_weights = list(itertools.accumulate(mutation.blind for mutation in self._mutations))
        self._facts = Facts(ast.Module([], []), version, bold=True, kept=kept)
        self._focus: list[ast.AST] = []
        self._offers: dict[tuple[_Record, ast.AST | None], list[Edit]] = {}
        self._draws = 0
        self.is_early = False
        """Holds back the rewrites, such as aliases, that hide what others look for."""
        self._focus_share = 0.0
        self._enumerated: Any = None
        self._lookups = Lookups()
        self._table_seconds = job.use_expressions * min(30, TABLE_SHARE * (job.search_ends - time.time()))

    def facts(self, tree: ast.Module) -> Facts:
        if tree is not self._facts.tree:
            known = self._facts.parents
            self._facts = self._facts.of(tree)
            self._facts.random = self._random
            self._focus = [node for node in self._facts.nodes[1:] if node not in known]
            self._offers.clear()
        return self._facts

    def draw(self, tree: ast.Module, focus: float) -> Proposal | None:
        """`focus` is the share of draws at nodes that the last step made, where its cost may be paid back."""
        self._focus_share = focus
        facts = self.facts(tree)
        if self._donated and self._random.random() < BORROWING_SHARE:
            return self._borrow(facts)
        for _ in range(50):
            is_mutation = self._random.random() < MUTATION_SHARE
            if proposal := self._mutate(facts) if is_mutation else self._rewrite(facts):
                return proposal
        return None

    def draw_trick(self, tree: ast.Module) -> Proposal | None:
        """Any rewrite is as likely as another, however seldom it applies."""
        offers = self._listed(self._random.choice(self._records), 1, tree)
        return offers[0] if offers else None

    def _node(self, facts: Facts, kinds: type[ast.AST] | tuple[type[ast.AST], ...]) -> ast.AST | None:
        nodes = facts.of_type(kinds)
        if self._random.random() < self._focus_share:
            nodes = [node for node in self._focus if isinstance(node, kinds)] or nodes
        return self._random.choice(nodes) if nodes else None

    def _borrow(self, facts: Facts) -> Proposal | None:
        """A part of another candidate, with this program's variables in place of its own."""
        part = self._random.choice(self._donated)
        if not (node := self._node(facts, type(part) if self._random.random() < 0.7 else ast.expr)):
            return None
        ours = sorted(name for name in t.reads(node) - t.writes(node) if len(name) == 1)
        theirs = sorted(name for name in t.reads(part) - t.writes(part) if len(name) == 1)
        names = dict(zip(theirs, map(t.variable, self._random.sample(ours, len(ours))), strict=False))
        if facts.is_frozen(node) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return None
        return "Borrow from another candidate", {node: t.substitute(part, names)}

    def deletions(self, tree: ast.Module) -> list[Proposal]:
        return [(_DELETION.summary, edit) for edit in _DELETION.edits(self.facts(tree))]

    def cuts(self, tree: ast.Module, node: ast.AST) -> Iterator[Proposal]:
        """The ways to leave out a part of one node."""
        for cut in _CUTS:
            if isinstance(node, cut.kinds):
                yield from ((cut.summary, edit) for edit in cut.edits_at(node, self.facts(tree)))

    def equals(self, tree: ast.Module) -> Iterator[tuple[ast.AST, Proposal]]:
        spare, until = next(self.facts(tree).fresh_names()), time.monotonic() + WATCHING_SECONDS
        for node, short in equals(tree, self._version, self._pool, spare, until):
            yield node, ("Use a shorter expression that has the same values", {node: short})

    def _mutation(self) -> Rewrite:
        return self._random.choices(self._mutations, cum_weights=self._mutation_weights)[0]

    def _mutate(self, facts: Facts) -> Proposal | None:
        mutation = self._mutation()
        node = self._node(facts, mutation.kinds)
        if not node or not (edit := next(mutation.edits_at(node, facts), None)):
            return None
        if self._random.random() < PAIR_SHARE:
            second, at = self._mutation(), facts.nodes.index(node)
            if near := [n for n in facts.nodes[max(1, at - 12) : at + 12] if isinstance(n, second.kinds)]:
                edit = {**next(second.edits_at(self._random.choice(near), facts), {}), **edit}
        return mutation.summary, edit

    def _rewrite(self, facts: Facts) -> Proposal | None:
        if self._draws % DRAWS_PER_REVIEW == 0:
            self._review()
        self._draws += 1
        record = self._random.choices(self._records, cum_weights=self._weights)[0]
        if self.is_early and record.rewrite.late:
            return None
        record.draws += 1
        if not (node := self._node(facts, record.rewrite.kinds)):
            return None
        if (record, node) not in self._offers:
            started = time.perf_counter()
            self._offers[record, node] = [
                *itertools.islice(record.rewrite.edits_at(node, facts), MOST_OFFERS)
            ]
            record.seconds += time.perf_counter() - started
        if not (offers := self._offers[record, node]):
            return None
        record.offers += 1
        return record.rewrite.summary, self._random.choice(offers)

    def _review(self) -> None:
        self._weights = list(itertools.accumulate(record.weight for record in self._records))
        for record in self._records:
            record.draws, record.offers, record.seconds = (
                0.9 * amount for amount in (record.draws, record.offers, record.seconds)
            )

    def sources(self, count: int) -> list[Callable[[ast.Module], list[Proposal]]]:
        """For a descent, in random order: each lists up to `count` offers of one rewrite."""
        records = self._random.sample(self._records, len(self._records))
        records = [record for record in records if not (self.is_early and record.rewrite.late)]
        if count < MOST_OFFERS:  # listing hundreds of blind offers to try a few would be a waste
            records = [record for record in records if record.breadth < 8 * count]
        else:  # a sweep may not get to its end, and tricks pay more often
            records.sort(key=lambda record: bool(record.rewrite.blind))
        return [
            *(functools.partial(self._listed, record, count) for record in records),
            self._renamed,
            self._hashed,
        ]

    def _listed(self, record: _Record, count: int, tree: ast.Module) -> list[Proposal]:
        facts = self.facts(tree)
        if (record, None) not in self._offers:
            offers = self._offers[record, None] = [
                *itertools.islice(record.rewrite.edits(facts), MOST_OFFERS)
            ]
            record.breadth = len(offers)
        offers = self._offers[record, None]
        return [
            (record.rewrite.summary, edit) for edit in self._random.sample(offers, min(count, len(offers)))
        ]

    def shorter_expressions(self, tree: ast.Module, deadline: float) -> Iterator[Proposal]:
        from ..synthesis import proposals  # NumPy is slow to import

        self._enumerated = self._enumerated or proposals.Memory()
        seed = self._random.getrandbits(32)
        for edit in proposals.propose(tree, self._version, self._pool, deadline, self._enumerated, seed=seed):
            yield "Use a shorter expression, found by enumeration", edit

    def _hashed(self, tree: ast.Module) -> list[Proposal]:
        edits = self._lookups.edits(tree, self._table_seconds) if self._table_seconds else ()
        return [("Replace a table by a magic constant or a hashed string", edit) for edit in edits]

    def _renamed(self, tree: ast.Module) -> list[Proposal]:
        facts = self.facts(tree)
        if all(len(variable.name) == 1 for variable in facts.variables if variable.writes):
            return []
        return [("Shorten names", renaming_edit(facts, choose_names(facts)))]
