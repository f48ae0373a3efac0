"""The seeker: which input to try next, and whether it is legal.

It is a fuzzer on inputs that have a shape. Each new input is a change of one in the pool, or of the choices
that made it. It joins the pool if it shows a feature that few others do, and is not ruled out.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from ..problem.cases import Cases
from ..problem.input import Input
from ..running.deadline import Deadline, OutOfTimeError
from ..running.drivers import Driver
from ..running.work import Budget
from . import drawing
from .bends import CORNER, Bend, Constants, constants_in, constants_of
from .changes import Changer
from .choices import Chooser, changed_tape
from .growth import Grower
from .legality import Legality
from .mutants import Mutants
from .notation import ORIGIN, notation_for
from .pool import Feature, Find, Pool, answer_features, gauged_features
from .rules import Rule
from .shape import Shape
from .subjects import Agrees, Sight, Subject
from .trees import Tree

BATCH = 50
PATIENCE = 1200
"""Seeking ends early after so much work without news, or as much as the last news took."""
LONGEST_INPUT = 20_000
"""In bytes, for the pool. Larger inputs are grown."""
_MOST_SEEDS, _MOST_SEED_BYTES = 60, 100_000
_MUTANTS_AT_ONCE, _DRAWN_AT_ONCE = 10, 10
_CHOICES_IN_A_UNIT, _BYTES_IN_A_UNIT = 12, 250
_PATIENT_RUNS = 16
"""One input in so many may take so many times as long, so that slow ones are seen too."""
_MOST_REPEATS = 200_000
_EXTREMES_WORK = 2500


@dataclass(frozen=True)
class Setting:
    """What the seeker knows of a problem."""

    cases: Cases
    driver: Driver
    legality: Legality
    agrees: Agrees
    build: Callable[[str], Input]
    """The input of one case."""
    hypothesis_home: Callable[[], Path]


class Seeker:
    def __init__(self, setting: Setting, reference: Subject, seeds: Sequence[Find], seed: int) -> None:
        """The `seeds` are all that is known, the most telling first. They need no answers."""
        self.setting, self.reference, self.random = setting, reference, Random(f"seeker {seed}")
        self.constants = setting.legality.constants | constants_of(reference.source)
        self.generators = setting.cases.generators
        self._has_generator = bool(self.generators) or setting.cases.has_examples
        self.pool, self._drawn = Pool(), Pool()
        """The second has only what came with a tape."""
        self.tried = self.legal = self._work = self._news_at = 0
        """Inputs that the reference has answered, and those of them that are known to be legal."""
        self.wants_doubtful = True
        self._met: set[int] = set()
        self._refusals: Counter[Feature] = Counter()
        self._turns: Counter[str] = Counter()
        self.seeds = [find for find in seeds if len(find.item.text) <= LONGEST_INPUT] or [*seeds[:1]]
        self.notation = notation_for(setting.driver, [find.item for find in self.seeds if find.is_legal])
        self._has_begun = False
        room, trees = _MOST_SEED_BYTES, []
        for find in seeds:
            if find.is_legal and len(find.item.text) <= room and self.tree_of(find) is not None:
                room -= len(find.item.text)
                trees.append(find.tree)
        self.shape = Shape(trees)
        self._changer = Changer(self.shape, self.random)
        self.grower = Grower(self.shape, self._is_legal, setting.legality.constants, self.random)

    @property
    def work(self) -> int:
        """In units that do not depend on the machine."""
        return self._work + self.setting.legality.work

    def add_work(self, units: int) -> None:
        self._work += units

    def budget(self, units: float, deadline: Deadline) -> Budget:
        return Budget(lambda: self.work, units, deadline)

    def tree_of(self, find: Find) -> Tree:
        if find.tree is None:
            with contextlib.suppress(ValueError):
                find.tree = self.notation.read(find.item)
        return find.tree

    def written(self, tree: Tree) -> Input | None:
        try:
            item = self.notation.write(tree)
        except ValueError:
            return None
        self._work += len(item.text) // _BYTES_IN_A_UNIT
        return item

    def _is_legal(self, tree: Tree) -> bool:
        return bool((item := self.written(tree)) and self.setting.legality.ruling(item))

    def favour(self, item: Input, is_legal: bool | None) -> None:
        """An input that has refuted a program is where to look for more."""
        sight = self.reference.see(item, _PATIENT_RUNS)
        if sight.output is not None and len(item.text) <= LONGEST_INPUT:
            feature = Feature("refuter", item.text)
            self.pool.add(Find(item, is_legal, sight.output, work=sight.work), {feature: 0}, [feature])

    def differences(self, rival: Subject, work: float, deadline: Deadline) -> Iterator[Find]:
        """Inputs on which a program seems to differ from the reference, or to be far slower."""
        self.constants |= constants_of(rival.source)
        return self._seek(work, deadline, rival, None)

    def kill(self, mutants: Mutants, work: float, deadline: Deadline) -> None:
        """Seeks until each mutant has enough killers."""
        for _ in self._seek(work, deadline, None, mutants):
            pass

    def forget(self, rival: Subject) -> None:
        for pool in (self.pool, self._drawn):
            pool.forget(rival)

    def _seek(
        self, work: float, deadline: Deadline, rival: Subject | None, mutants: Mutants | None
    ) -> Iterator[Find]:
        began = self._news_at = self.work
        self._met.clear()
        known = self.pool.finds() if self._has_begun else self._first_finds(deadline)
        self._has_begun = True
        for batch in self._batches(known, deadline):
            for find in batch:
                if self.work >= began + work or deadline.has_passed or (mutants and not mutants.wanting):
                    return
                if self._differs(find, rival, mutants, is_known=batch is known):
                    if not find.is_legal and self.wants_doubtful:
                        alike = self._drawn_like(find, deadline)
                        yield from (each for each in alike if self._differs(each, rival, None, False))
                    yield find
            if self.work - self._news_at > max(PATIENCE, self._news_at - began):
                return

    def _first_finds(self, deadline: Deadline) -> Iterator[Find]:
        # Plain draws have been judged already, and must not use up a short hunt before the bent ones.
        yield from self.seeds[: _MOST_SEEDS // 4 if self.generators else _MOST_SEEDS]
        base = next((find for find in self.seeds if find.is_legal and self.tree_of(find) is not None), None)
        if base and self.setting.legality.can_accept:
            extremes: list[Tree] = []
            with contextlib.suppress(OutOfTimeError):
                extremes += self.grower.extremes(base.tree, self.budget(_EXTREMES_WORK, deadline))
            for tree in extremes:
                # Where nothing bounds a field, a generator's range is all that is known of it.
                if not (self.generators and self.grower.unbounded) and (item := self.written(tree)):
                    self.shape.learn([tree])
                    yield Find(item, True, tree=tree)

    def _batches(
        self, known: Iterator[Find] | list[Find], deadline: Deadline
    ) -> Iterator[Iterator[Find] | list[Find]]:
        """Each way of making inputs gets as much of the work."""
        yield known
        while not deadline.has_passed:
            can_change = self.pool and (self.wants_doubtful or self.setting.legality.can_accept)
            if not (ways := self.generators + (["shape"] if can_change else [])):
                return
            way, before = min(ways, key=self._turns.__getitem__), self.work
            self._work += 1
            yield self._changed() if way == "shape" else self._steered(way, deadline)
            self._turns[way] += self.work - before

    def _steered(self, generator: str, deadline: Deadline) -> Iterator[Find]:
        random, choosers = self.random, []
        for _ in range(BATCH):
            tape = None
            if self._drawn and random.random() < 0.5:
                parent, gap = self._drawn.pick(random)
                tape = changed_tape(parent.tape or {}, random, self.constants, _step(gap))
            style = CORNER if not self._turns[generator] and not tape else None
            choosers.append(Chooser(Bend(random, self.constants, style), tape))
        return self._drawn_by(generator, choosers, deadline)

    def _drawn_like(self, doubt: Find, deadline: Deadline) -> Iterator[Find]:
        """Steered to the numbers and words of a doubtful input, a generator may give one that settles it."""
        constants = constants_in(doubt.item.text)
        for generator in self.generators:
            choosers = [Chooser(Bend(self.random, constants, "constants")) for _ in range(BATCH)]
            yield from self._drawn_by(generator, choosers, deadline)

    def _drawn_by(self, generator: str, choosers: list[Chooser], deadline: Deadline) -> Iterator[Find]:
        """Long cases are slow to draw, and a whole batch of them could leave no time to run any."""
        for at in range(0, len(choosers), _DRAWN_AT_ONCE):
            some = choosers[at : at + _DRAWN_AT_ONCE]
            with drawing.storing_in(self.setting.hypothesis_home() if generator == "strategy" else None):
                drawn = drawing.steered(self.setting.cases, generator, some, deadline.ends)
            self._work += sum(1 + sum(map(len, each.made.values())) // _CHOICES_IN_A_UNIT for each in some)
            for case, tape in drawn:
                item = replace(self.setting.build(case), origin=ORIGIN)
                yield Find(item, True, generator=generator, tape=tape)

    def _kept_rules(self, find: Find) -> list[Rule]:
        if find.rules is None:
            find.rules = [rule for rule in self.shape.rules if rule.holds(find.tree)]
        return find.rules

    def _changed(self) -> Iterator[Find]:
        random, can_ask = self.random, self.setting.legality.can_accept
        for _ in range(BATCH):
            parent, gap = self.pool.pick(random)
            self._work += 1
            if self.tree_of(parent) is None:
                continue
            reach = random.choice(
                (0, 0, 0, 1, 1, 2) if can_ask else (0, 1) if self._has_generator else self._reaches
            )
            tree = self._changer.changed(
                parent.tree, self._kept_rules(parent), self.constants, _step(gap), reach
            )
            is_confined = self._has_generator and (not can_ask or self.grower.unbounded)
            if is_confined and not self.shape.is_within_ranges(tree):
                continue
            if (item := self.written(tree)) and len(item.text) <= max(LONGEST_INPUT, len(parent.item.text)):
                yield Find(item, None, tree=tree)

    @property
    def _reaches(self) -> tuple[int, ...]:
        """With only samples to go by, the inputs most like them come first: they are the likeliest legal."""
        return (0,) if self.work < PATIENCE / 4 else (0, 1, 1) if self.work < PATIENCE else (0, 1, 1, 1, 2)

    def _differs(self, find: Find, rival: Subject | None, mutants: Mutants | None, is_known: bool) -> bool:
        """Runs one input, and keeps it if it is news."""
        item = find.item
        # What was doubtful at first is news again once a generator gives it.
        key = hash((item.text, bool(find.is_legal)))
        if key in self._met or hash((item.text, True)) in self._met:
            return False
        if len(self._met) > _MOST_REPEATS:
            self._met.clear()
        self._met.add(key)
        is_patient = is_known or self.random.randrange(_PATIENT_RUNS) == 0
        sight = self.reference.see(item, _PATIENT_RUNS if is_patient else 1)
        self._work += sight.work
        if sight.output is None:
            return False
        find.answer, find.work = sight.output, sight.work
        features = gauged_features("reference", sight) | dict.fromkeys(answer_features(find.answer), 0.0)
        differs = False
        if rival:
            seen = self._rival_sight(rival, find, is_patient)
            features |= gauged_features(rival, seen)
            differs = seen.output is None or not self.setting.agrees(item, find.answer, seen.output)
        if mutants:
            wanting = [each for each in mutants.wanting if item not in each.killers]
            some = wanting if is_known else self.random.sample(wanting, min(len(wanting), _MUTANTS_AT_ONCE))
            self._work += len(some) * sight.work // 3
            killed = mutants.meet(item, find.answer, some)
            if killed and not self._is_admitted(find):
                for mutant in killed:
                    mutant.killers.pop()
                return False
            features |= {Feature(mutant, "killed"): 0 for mutant in killed}
        self._keep(find, features, is_wanted=differs)
        self.tried += find.is_legal is not False
        self.legal += find.is_legal is True
        return differs and find.is_legal is not False

    def _rival_sight(self, rival: Subject, find: Find, is_patient: bool) -> Sight:
        seen = rival.see(find.item, _PATIENT_RUNS if is_patient else 1)
        self._work += seen.work
        # A golf may well do far more than its reference. That is no difference, unless it goes on and on.
        if seen.is_cut_off and self._is_admitted(find):
            outcome = rival.plainly(find.item, 0.1)
            self._work += seen.work
            return seen._replace(output=rival.output_of(outcome))
        return seen

    def _is_admitted(self, find: Find) -> bool:
        if find.is_legal is None:
            find.is_legal = self.setting.legality.ruling(find.item)
        return find.is_legal is not False

    def _keep(self, find: Find, features: dict[Feature, float], is_wanted: bool) -> None:
        """Asking whether an input is legal may take a process, so that waits until the input is of use."""
        news = self.pool.news(features)
        # Some features are had only by breaking the rules.
        is_hopeful = any(self.random.random() * (1 + self._refusals[each]) < 2 for each in news)
        if (is_wanted or is_hopeful) and not self._is_admitted(find):
            self._refusals.update(news)
        elif news and (is_hopeful or find.is_legal) and len(find.item.text) <= LONGEST_INPUT:
            self.pool.add(find, features, news)
            self._news_at = self.work
            if find.is_legal and self.tree_of(find) is not None:
                self.shape.learn([find.tree])
        if find.tape is not None and (news := self._drawn.news(features)):
            self._drawn.add(find, features, news)
            self._news_at = self.work

    def smallest(self, find: Find, rival: Subject, work: float, deadline: Deadline) -> Find:
        """A simpler input that is as legal, and on which the rival differs in the same way."""
        limit, has_output = self.work + work, rival.see(find.item, _PATIENT_RUNS).output is not None
        is_tied_to_tape = find.tape is not None and not self.setting.legality.can_accept
        while self.work < limit and not deadline.has_passed:
            self._work += 1
            if is_tied_to_tape:
                tapes = [changed_tape(find.tape or {}, self.random, Constants(), 1) for _ in range(BATCH)]
                choosers = [Chooser(Bend(self.random, Constants(), "least"), tape) for tape in tapes]
                others = [*self._drawn_by(find.generator, choosers, deadline)]
            elif self.tree_of(find) is not None:
                tree = self._changer.simplified(find.tree, self._kept_rules(find))
                others = [Find(item, None, tree=tree)] if (item := self.written(tree)) else []
            else:
                break
            for other in sorted(others, key=_size):
                if (
                    _size(other) < _size(find)
                    and (answer := self.reference.see(other.item).output) is not None
                ):
                    seen = rival.see(other.item)
                    self._work += 2 * seen.work
                    is_alike = (seen.output is not None) == has_output and not seen.is_cut_off
                    is_wrong = seen.output is None or not self.setting.agrees(other.item, answer, seen.output)
                    if is_alike and is_wrong and self._is_admitted(other) and other.is_legal == find.is_legal:
                        find, other.answer = other, answer
        return find


def _size(find: Find) -> tuple[int, bytes]:
    return len(find.item.text), find.item.text


def _step(gap: float) -> int:
    return max(1, round(gap)) if gap < 1e30 else 1
