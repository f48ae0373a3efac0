"""Who says whether an input keeps the statement's rules: `legal_input()`, or a package's input validators."""

import contextlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..errors import ProblemError
from ..problem.cases import Cases
from ..problem.files import read_bytes, read_source, shown
from ..problem.folder import Problem
from ..problem.input import Input
from ..problem.samples import respellings
from ..running.drivers import Driver
from ..running.interpreters import find_python
from ..running.runs import Delivery
from ..running.screen import Screen
from ..running.validators import ACCEPTED, Validator, can_be_built
from .bends import Constants, constants_of

SECONDS = 10
_BYTES_IN_A_UNIT, _UNITS_IN_A_PROCESS = 300, 8
Flags = tuple[str, ...]


@dataclass(frozen=True)
class _WithFlags(Driver):
    """An input's first line holds the validator's arguments."""

    def deliver(self, text: bytes) -> Delivery:
        flags, _, rest = text.partition(b"\n")
        return Delivery(rest, tuple(filter(None, flags.decode().split("\0"))))


class _Gate:
    """One input validator. One in Python answers far sooner on a screen, if it runs well there."""

    def __init__(
        self, validator: Validator, scratch: Path, samples: Sequence[tuple[Input, list[Flags]]]
    ) -> None:
        self._validator, self._screen = validator, None
        refused = self._first_refused(samples)
        if refused and validator.script and validator.command[0] == sys.executable:
            # In the older packages, a script that does not say otherwise is Python 2.
            with contextlib.suppress(ProblemError):
                python2 = find_python("2.7", scratch).path
                self._validator = replace(validator, command=(python2, *validator.command[1:]))
                refused = self._first_refused(samples) and refused
        if refused:
            raise ProblemError(f"{shown(validator.origin)}: the input validator refuses {refused}")
        if validator.script:
            self._source = read_bytes(validator.script)
            self._screen = Screen(find_python(self._validator.command[0], scratch), _WithFlags(), scratch)
            if self._first_refused([*samples[:2], *samples[:2]]):
                self.close()

    def _first_refused(self, samples: Sequence[tuple[Input, list[Flags]]]) -> str:
        for sample, flag_sets in samples:
            texts = _spellings(sample)
            if not any(self.accepts(text, flags) for flags in flag_sets for text in texts):
                complaint = self._validator.refusal(texts[-1], flag_sets[0], SECONDS)
                return sample.origin + (f": {complaint}" if complaint else "")
        return ""

    @property
    def work(self) -> int:
        return 1 if self._screen else _UNITS_IN_A_PROCESS

    def accepts(self, text: bytes, flags: Flags, *, afresh: bool = False) -> bool:
        if afresh or not self._screen:
            return self._validator.refusal(text, flags, SECONDS) is None
        outcome = self._screen.run(self._source, "\0".join(flags).encode() + b"\n" + text, SECONDS)
        return outcome.status == ACCEPTED

    def close(self) -> None:
        if self._screen:
            self._screen.close()
        self._screen = None


def _spellings(sample: Input) -> list[bytes]:
    """A sample that an editor has saved with CRLF, or without its last newline, is no fault of the rules."""
    return [sample.text, *(text for text, _, _ in respellings(sample.text, None))]


class Legality:
    """Holds processes, so close it. Nothing is built or asked before the first question."""

    def __init__(
        self, problem: Problem, cases: Cases, driver: Driver, samples: Sequence[Input], scratch: Path
    ) -> None:
        self._problem, self._cases, self._driver, self._scratch = problem, cases, driver, scratch
        self._samples = samples
        paths = problem.package.input_validators if problem.package and not driver.joins else []
        self._paths = [*filter(can_be_built, paths)]
        self.unusable = [path for path in paths if path not in self._paths]
        self.can_accept = cases.has("legal_input") or bool(paths and not self.unusable)
        """Otherwise it can at most refuse."""
        self.work = 0

    @cached_property
    def constants(self) -> Constants:
        """Its bounds are among them."""
        files = [
            path for each in self._paths for path in (each, *each.glob("*")) if path.suffix not in ("", ".h")
        ]
        sources = [*map(read_source, filter(Path.is_file, files))]
        if self._problem.cases and self._cases.has("legal_input"):
            sources.append(read_source(self._problem.cases))
        sources += (" ".join(("'", *flags)).encode() for flags in self._flag_sets)
        found = Constants()
        for source in sources:
            found |= constants_of(source)
        return found

    @cached_property
    def _flag_sets(self) -> list[Flags]:
        package = self._problem.package
        return package.input_flag_sets() if package and self._paths else [()]

    @cached_property
    def _gates(self) -> list[_Gate]:
        problem, package = self._problem, self._problem.package
        if self._cases.has("legal_input"):
            for sample in self._samples:
                spellings = [sample.text] if self._driver.joins else _spellings(sample)
                refusals = [self._refusal(text) for text in spellings]
                if None not in refusals:
                    raise self._cases.error(
                        f"legal_input() refuses {sample.origin}, which is a sample{refusals[0]}"
                    )
        if not (package and self._paths):
            return []
        smallest = sorted(self._samples, key=lambda each: len(each.text))[:4]
        samples = [
            (each, [package.input_flags(each.sample.path), *self._flag_sets])
            for each in smallest
            if each.sample
        ]
        home = problem.store.folder("cache") or self._scratch
        return [
            _Gate(Validator.built(path, package, self._scratch, home), self._scratch, samples)
            for path in self._paths
        ]

    def prepare(self) -> None:
        """Builds the validators. Raises ProblemError unless the samples count as legal."""
        _ = self._gates

    def _refusal(self, text: bytes) -> str | None:
        refusals = map(self._cases.refusal, self._driver.values(text))
        return next((each for each in refusals if each is not None), None)

    def ruling(self, item: Input, *, afresh: bool = False) -> bool | None:
        """None where nobody can say. With `afresh`, no screen has a part in it."""
        gates, text = self._gates, item.usual
        self.work += len(text) // _BYTES_IN_A_UNIT * (len(gates) + self._cases.has("legal_input"))
        if self._cases.has("legal_input") and self._refusal(text) is not None:
            return False
        for flags in self._flag_sets:
            self.work += sum(gate.work for gate in gates)
            if all(gate.accepts(text, flags, afresh=afresh) for gate in gates):
                if flags is not self._flag_sets[0]:  # the widest group's come to the front
                    self._flag_sets.sort(key=lambda each: each is not flags)
                return self.can_accept or None
        return False

    def close(self) -> None:
        for gate in vars(self).get("_gates", ()):
            gate.close()
