"""Whether an output counts as the expected one: by cases.py, by a package's validators, or by a rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import zip_longest

from ..errors import ProblemError, abridged
from ..problem.answers import Answers, Row
from ..problem.cases import Cases, CheckerChokedError
from ..problem.config import Config
from ..problem.input import Input, as_text
from ..running.drivers import Driver
from ..running.validators import Validator
from .returned import read_result, results_agree
from .rules import Rule


@dataclass(frozen=True)
class Comparison:
    driver: Driver
    cases: Cases
    validators: Sequence[Validator] = ()
    flags: tuple[str, ...] = ()
    """A package's, for inputs that are none of its tests."""
    trusts_line_ends: bool = False
    answers: Answers = field(default_factory=Answers)
    """For where an argument has several."""

    @property
    def config(self) -> Config:
        return self.driver.config

    @property
    def is_custom(self) -> bool:
        return self.cases.has("check") or bool(self.validators)

    def _flags(self, item: Input) -> tuple[str, ...]:
        return self.flags if item.flags is None else item.flags

    @cached_property
    def _rules(self) -> Callable[[tuple[str, ...]], Rule]:
        return cache(partial(Rule.of, self.config))

    def rule(self, item: Input) -> Rule:
        return self._rules(() if self.validators else self._flags(item))

    def goes_by_words(self, item: Input) -> bool:
        """Whether all right outputs have the same words, but for letter case and `.0`."""
        rule = self.rule(item)
        is_text = not self.driver.answers_each_case or self.config.site.results_are_numbers
        is_loose = (
            self.is_custom or self.answers.has_choices or rule.has_tolerance or rule.mode.startswith("sorted")
        )
        return is_text and not is_loose

    def rows(self, item: Input, actual: bytes) -> list[Row]:
        """Argument by argument, where each has a known answer."""
        if self.is_custom or not self.answers.knows(item.cases):
            return []
        return self.answers.rows(item.cases, actual, self.rule(item).accepts)

    def accepts(self, item: Input, expected: bytes, actual: bytes) -> bool:
        try:
            return self._objection(item, expected, actual) is None
        except CheckerChokedError:
            # A checker that chokes on garbage has found a wrong answer, unless it chokes on a right one.
            self.require_accepts(item, expected)
            return False

    def _agrees(self, item: Input, expected: bytes, actual: bytes) -> bool:
        """Before the validators have their word."""
        if self.driver.answers_each_case:
            return self.first_wrong_case(item, expected, actual) is None
        if self.cases.has("check"):
            return self.cases.check(self.driver.values(item.usual)[0], as_text(expected), as_text(actual))
        if self.answers.has_choices and self.answers.knows(
            arguments := self.driver.deliver(item.usual).arguments
        ):
            expected = self.answers.nearest(arguments, actual, self.rule(item).accepts)
        # An answer that was saved with CRLF may mean it, unless a reference has said otherwise.
        as_saved = item.sample and self.trusts_line_ends and item.sample.saved_answer
        answers = [expected, as_saved] if as_saved and as_saved != expected else [expected]
        return bool(self.validators) or any(self.rule(item).accepts(each, actual) for each in answers)

    def _objection(self, item: Input, expected: bytes, actual: bytes) -> str | None:
        if not self._agrees(item, expected, actual):
            return ""
        objections = (
            each.objection(item.usual, expected, actual, self._flags(item)) for each in self.validators
        )
        return next((objection for objection in objections if objection is not None), None)

    def first_wrong_case(self, item: Input, expected: bytes, actual: bytes) -> int | None:
        """Where the driver answers each case."""
        rule, are_numbers = self.rule(item), self.config.site.results_are_numbers
        values = self.driver.values(item.usual) if self.cases.has("check") else []
        for at, (wanted, got) in enumerate(
            zip_longest(expected.splitlines(), actual.splitlines(), fillvalue=b"")
        ):
            try:
                if not (
                    self.cases.check(values[at], read_result(wanted), read_result(got))
                    if values
                    else results_agree(wanted, got, rule, are_numbers)
                ):
                    return at
            except (ValueError, IndexError):
                return at
        return None

    def complaint(self, item: Input, expected: bytes, actual: bytes) -> str | None:
        try:
            objection = self._objection(item, expected, actual) if self.is_custom else None
        except CheckerChokedError as error:
            return f"The output counts as wrong because of {abridged(str(error))}"
        return f"The validator says: {objection}" if objection else None

    def require_accepts(self, item: Input, expected: bytes) -> None:
        """A package's answer file is only for its validator to read, so it need not be a right output."""
        is_asked = self.cases.has("check") or self.driver.answers_each_case
        if is_asked and not self._agrees(item, expected, expected):
            where = f"on input {abridged(repr(as_text(item.usual)), 200)}"
            if self.cases.has("check"):
                raise self.cases.error(f"check() rejects the expected answer itself, {where}")
            wrong = expected.splitlines()[self.first_wrong_case(item, expected, expected) or 0]
            raise ProblemError(
                f"{item.origin}: no program can give the expected result "
                f"{abridged(as_text(wrong.lstrip(b'!')), 100)}, {where}"
            )
