"""How an input reaches a program, and what counts as its output.

Every input and every output is bytes. The judge, the screen and the probes all go through a driver.
"""

import ast
import contextlib
import json
import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from ..errors import ProblemError, abridged
from ..problem.cases import CaseForm
from ..problem.config import Config
from ..problem.files import shown
from ..problem.input import as_text
from ..problem.samples import Sample, SampleFiles
from ..problem.tables import CaseList, case_list_in, read_document, rows_in
from .inside import caller
from .runs import Calls, Conditions, Delivery

MOST_ARGUMENT_BYTES = 100_000
_LONGEST_TYPED = 60
_BYTES_PER_ARGUMENT = 9
"""Its pointer and its NUL."""


@dataclass(frozen=True)
class Driver(CaseForm):
    """An input is the text on stdin, and the output is what the program prints."""

    config: Config = field(default_factory=Config)
    no_input: ClassVar[bytes | None] = b""
    takes_arguments: ClassVar[bool] = False
    answers_each_case: ClassVar[bool] = False
    """Whether an output has one line, a JSON value, for each case."""

    @property
    def kept(self) -> tuple[str, ...]:
        """The names that a program must keep."""
        return ()

    @property
    def conditions(self) -> Conditions:
        site = self.config.site
        return Conditions(
            has_only_stdlib=site.has_only_stdlib,
            has_no_commands=site.has_no_commands,
            missing_modules=site.missing_modules,
            locale=site.locale,
            has_piped_input=site.has_piped_input,
            missing_files=site.missing_files,
            is_read_only=site.writable is not None and not self.config.may_write_files,
            writable=site.writable or (),
        )

    def within_reach(self, cases: Sequence[str]) -> list[Sequence[str]]:
        """The cases in as few inputs as this machine can hand to a program."""
        return [cases]

    def samples(self, files: SampleFiles) -> tuple[list[Sample], list[Path]]:
        """And the files that are of no use to this driver."""
        samples = files.read()
        if self.config.site.has_lf_input:
            samples = [replace(sample, text=sample.text.replace(b"\r\n", b"\n")) for sample in samples]
        return samples, files.tables

    def sample_files(self, text: bytes, answer: bytes) -> dict[str, bytes]:
        """A new sample's, by their suffixes. The one that makes it a sample comes last."""
        return {".out": answer, ".in": text}

    def deliver(self, text: bytes) -> Delivery:
        return Delivery(text)

    def can_deliver(self, text: bytes) -> bool:
        """An input that was saved under another `judge.input` may be none for this one."""
        try:
            self.values(text)
        except (ValueError, SyntaxError, TypeError):
            return False
        return True

    def typed(self, texts: Sequence[str]) -> bytes:
        """The input that a user means by what they typed. Raises ValueError."""
        return os.fsencode("\n".join(texts))

    def as_typed(self, text: bytes, saved: Path | None) -> str:
        """The option that gives `golf run` this input, which is also in the file `saved`."""
        if saved and len(text) > _LONGEST_TYPED and not self.answers_each_case:
            return f'--input "$(cat {shlex.quote(shown(saved))})"'
        values = map(repr, self.values(text)[-1:]) if self.answers_each_case else [as_text(text)]
        return f"--input {_quoted(''.join(values))}"

    def parts(self, text: bytes) -> list[bytes]:
        """An input or an output, cut into that of each example."""
        return [text]

    def shown(self, part: bytes, *, is_input: bool = False) -> bytes:
        """An example's input or output, as people and scripts get it."""
        return part

    def values(self, text: bytes) -> list[object]:
        """The input as `check()` gets it, once for each answer."""
        return [as_text(text)]

    def foreign_command(self, words: Sequence[str], text: bytes, saved: str) -> str:
        """As `command`, for a program in another language."""
        if self.config.input == "argv":
            return " ".join(map(_quoted, [*words, *self.deliver(text).arguments]))
        return f"{shlex.join(words)} < {shlex.quote(saved)}"

    def command(self, python: str, program: str, text: bytes, saved: str) -> str:
        """A shell command that runs the program on an input, which is also in the file `saved`."""
        return f"{shlex.join([python, program])} < {shlex.quote(saved)}"


def _quoted(argument: str) -> str:
    """For a shell, on one line and with nothing invisible."""
    if argument.isprintable():
        return shlex.quote(argument)
    escaped = (
        chr(byte) if 31 < byte < 127 and byte not in b"'\\" else f"\\x{byte:02x}"
        for byte in os.fsencode(argument)
    )
    return f"$'{''.join(escaped)}'"


@dataclass(frozen=True)
class ArgumentDriver(Driver):
    """An input is a JSON list of arguments, and a case is one of them."""

    joins = takes_arguments = True
    no_input = b"[]"

    @property
    def conditions(self) -> Conditions:
        return super().conditions._replace(is_piped=self.config.site.is_piped)

    def spell(self, value: object) -> str:
        if (
            not isinstance(value, str)
            or re.search("[\0\ud800-\udfff]", value)
            or len(value.encode()) > MOST_ARGUMENT_BYTES
        ):
            raise ValueError(
                f"a str that can be an argument: no NUL, no surrogate, at most {MOST_ARGUMENT_BYTES:,} bytes"
            )
        return value

    def within_reach(self, cases: Sequence[str]) -> list[Sequence[str]]:
        groups: list[list[str]] = []
        room = 0
        for case in cases:
            if (room := room - len(case.encode()) - _BYTES_PER_ARGUMENT) < 0:
                room = os.sysconf("SC_ARG_MAX") // 2 - len(case.encode())  # the environment needs some too
                groups.append([])
            groups[-1].append(case)
        return [*groups]

    def spell_input(self, value: object) -> str:
        return self.join([*map(self.spell, value if isinstance(value, list | tuple) else [value])])

    def join(self, cases: Sequence[str]) -> str:
        return json.dumps(list(cases), ensure_ascii=False)

    def samples(self, files: SampleFiles) -> tuple[list[Sample], list[Path]]:
        samples = []
        for path in files.tables:
            if listed := case_list_in(document := read_document(path), path):
                samples.append(self._sample_of(listed, path))
                continue
            for row in rows_in(document, path):
                if not isinstance(row.input, list) or not isinstance(row.output, str | None):
                    raise ProblemError(
                        f'{row.place}: "input" must be a list of strings, and "output" a string'
                    )
                try:
                    text, answer = self.spell_input(row.input).encode(), row.output and row.output.encode()
                except ValueError as error:
                    raise ProblemError(f"{row.place}: each argument must be {error}") from None
                samples.append(
                    Sample(path, text, b"" if answer == "" else answer, tuple(row.input), labels=(row.label,))
                )
        return sorted(samples, key=lambda sample: len(sample.text)), [path for path, _ in files.pairs]

    def _sample_of(self, listed: CaseList, path: Path) -> Sample:
        try:
            text = self.spell_input(listed.arguments).encode()
        except ValueError as error:
            raise ProblemError(f"{shown(path)}: each argument must be {error}") from None
        answer = b"".join(answers[0] for answers in listed.answers)
        labels = tuple(abridged(argument.partition("\n")[0], 30) for argument in listed.arguments)
        return Sample(path, text, answer, tuple(listed.arguments), labels=labels, listed=listed)

    def sample_files(self, text: bytes, answer: bytes) -> dict[str, bytes]:
        return {".json": json.dumps([{"input": json.loads(text), "output": as_text(answer)}]).encode()}

    def deliver(self, text: bytes) -> Delivery:
        return Delivery(b"", tuple(json.loads(text)))

    def typed(self, texts: Sequence[str]) -> bytes:
        """Each text is an argument, unless the only one is a JSON list of them."""
        with contextlib.suppress(ValueError, RecursionError):
            if len(texts) == 1 and isinstance(listed := json.loads(texts[0]), list):
                return self.spell_input(listed).encode()
        return self.spell_input(list(texts)).encode()

    def values(self, text: bytes) -> list[object]:
        return [json.loads(text)]

    def command(self, python: str, program: str, text: bytes, saved: str) -> str:
        arguments = "".join(f" {_quoted(argument)}" for argument in json.loads(text))
        if self.conditions.is_piped:
            return f"{shlex.quote(python)} -u -{arguments} < {shlex.quote(program)}"
        return shlex.join([python, program]) + arguments


@dataclass(frozen=True)
class CallDriver(Driver):
    """An input has a line for each call, and the output one for each result: see `inside/caller.py`."""

    joins = answers_each_case = True
    no_input = None

    @property
    def kept(self) -> tuple[str, ...]:
        return (self.config.function,)

    def spell(self, value: object) -> str:
        arguments = value if isinstance(value, tuple) else (value,)
        with contextlib.suppress(TypeError, ValueError):
            if repr(json.loads(text := caller.compact(arguments))) == repr(list(arguments)):
                return text
        with contextlib.suppress(SyntaxError, TypeError, ValueError, RecursionError):
            if caller.read_arguments(text := ascii(arguments)) == list(arguments):
                return text
        raise ValueError("values that can be written as Python literals")

    def spell_input(self, value: object) -> str:
        return self.join([self.spell(value)])

    def spell_answer(self, value: object) -> str:
        return os.fsdecode(caller.result_line(value, self.config.site.results_are_numbers))

    def value(self, case: str) -> object:
        arguments = caller.read_arguments(case)
        return arguments[0] if len(arguments) == 1 else tuple(arguments)

    def join(self, cases: Sequence[str]) -> str:
        return "\n".join(cases) + "\n"

    def samples(self, files: SampleFiles) -> tuple[list[Sample], list[Path]]:
        """All in one input, in their order, since what a call leaves behind is there for the next."""
        rows = [row for path in files.tables for row in rows_in(read_document(path), path)]
        samples = []
        for has_output in (True, False):
            if some := [row for row in rows if row.has_output == has_output]:
                cases = tuple(caller.compact(row.input if row.has_several else [row.input]) for row in some)
                answer = (
                    self.join([caller.compact(row.output) for row in some]).encode() if has_output else None
                )
                origin = files.tables[0].parent if files.tables[1:] else files.tables[0]
                samples.append(
                    Sample(
                        origin,
                        self.join(cases).encode(),
                        answer,
                        cases,
                        labels=tuple(row.label for row in some),
                    )
                )
        return samples, [path for path, _ in files.pairs]

    def sample_files(self, text: bytes, answer: bytes) -> dict[str, bytes]:
        if text.startswith(b"(") or answer.startswith(b"!"):
            raise ProblemError("--save: a sample is JSON, which cannot hold this input or its answer")
        return {".json": json.dumps([{"args": json.loads(text), "output": json.loads(answer)}]).encode()}

    def deliver(self, text: bytes) -> Delivery:
        return Delivery(text, calls=Calls(self.config.function, self.config.site.results_are_numbers))

    def typed(self, texts: Sequence[str]) -> bytes:
        def value(text: str) -> object:
            with contextlib.suppress(ValueError, RecursionError):
                return json.loads(text)
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError):
                return ast.literal_eval(text)
            raise ValueError("JSON or a Python literal")

        return self.spell_input(value(texts[0]) if len(texts) == 1 else tuple(map(value, texts))).encode()

    def parts(self, text: bytes) -> list[bytes]:
        return text.splitlines(True)

    def shown(self, part: bytes, *, is_input: bool = False) -> bytes:
        """JSON text where the value is not text."""
        line = part.rstrip(b"\n")
        if is_input:
            if line[:1] != b"[" or len(json.loads(line)) != 1:
                return line
            line = line[1:-1]
        is_text = line[:1] == b'"' and line[-1:] == b'"'
        return json.loads(line).encode("utf-8", "replace") if is_text else line.removeprefix(b"!")

    def values(self, text: bytes) -> list[object]:
        return [*map(self.value, text.decode().splitlines())]

    def command(self, python: str, program: str, text: bytes, saved: str) -> str:
        read = (
            "eval(l,dict(true=True,false=False,null=None))"
            if re.search(rb"(?m)^\(", text)
            else "json.loads(l)"
        )
        code = f'import json,runpy,sys;f=runpy.run_path(sys.argv[1])["{self.config.function}"];'
        return (
            shlex.join([python, "-c", f"{code}[print(f(*{read}))for l in sys.stdin]", program])
            + f" < {shlex.quote(saved)}"
        )


def driver_for(config: Config) -> Driver:
    return {"stdin": Driver, "argv": ArgumentDriver, "call": CallDriver}[config.input](config)
