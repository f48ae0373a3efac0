"""Whole programs from a language model, which is a command: the prompt on stdin, the reply on stdout."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator

from golf_harness.running.deadline import Deadline

from .program import Program
from .prompts import KINDS, Asking, Call, Try, first_prompt, logged_calls, prompt
from .replies import as_plain_text
from .source import Context, Role, Source, Variants

LONGEST_REPLY = 1 << 20
MOST_FAILURES = 2
"""In a row. Then the command is not tried again."""
_MOST_REPLAYED = 40
_COUNTING_WORK, _WORK_OF_A_SECOND = 5000, 6000
_LONGEST_EXCERPT, _LONGEST_COMPLAINT = 200, 500
_GUARD = ("/bin/sh", "-c", "read line; kill -9 0")
"""Leads the command's process group, and ends it when this process ends, however that happens."""


def _last_words(text: str) -> str:
    words = as_plain_text(text).strip()
    return words if len(words) <= _LONGEST_COMPLAINT else f"...{words[-_LONGEST_COMPLAINT:]}"


class _Asked:
    """One call under way. A thread of its own logs the reply as soon as it is whole."""

    def __init__(self, asking: Asking, command: tuple[str, ...], number: int, call: Call) -> None:
        self.command, self.number = command, number
        self.call, self._store, self.watch = call, asking.store, Deadline()
        call.log(asking.store)
        self._guard = subprocess.Popen(_GUARD, stdin=subprocess.PIPE, process_group=0)
        with tempfile.TemporaryFile() as given:
            given.write(call.prompt.encode(errors="replace"))
            given.seek(0)
            self._process = subprocess.Popen(
                command,
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=asking.folder,
                process_group=self._guard.pid,
            )
        self._reply, self._stderr = bytearray(), bytearray()
        self.thread = threading.Thread(target=self._collect, daemon=True)
        self.thread.start()

    def _read(self, descriptor: int, into: bytearray, is_reply: bool) -> None:
        while data := os.read(descriptor, 1 << 16):
            into += data
            if not is_reply:
                del into[:-2000]
            elif len(into) > LONGEST_REPLY:
                self.end(f"the reply was cut at {LONGEST_REPLY >> 20} MiB")
                return

    def _collect(self) -> None:
        process = self._process
        assert process.stdout and process.stderr
        streams = (process.stdout.fileno(), self._reply, True), (process.stderr.fileno(), self._stderr, False)
        readers = [threading.Thread(target=self._read, args=stream, daemon=True) for stream in streams]
        for reader in readers:
            reader.start()
        status = process.wait()
        self.end("")  # what it left running would hold the pipes open
        for reader in readers:
            reader.join(0.2)
        self.call.reply = self._reply[:LONGEST_REPLY].decode(errors="replace")
        if status and not self.call.error:
            said = [self._stderr.decode(errors="replace"), "" if self.call.programs else self.call.reply]
            self.call.error = (
                f"it ended with status {status}: {' '.join(filter(None, map(_last_words, said)))}"
            )
        self.call.log(self._store)

    def end(self, why: str) -> None:
        self.call.error = self.call.error or why
        with contextlib.suppress(OSError):
            os.killpg(self._guard.pid, signal.SIGKILL)


class Model(Source):
    name, role, share, effort, needs_tree = "model", Role.START, 0.5, 0, False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._asking = context.settings.asking if context.is_mine(0) else None
        self._asked: list[_Asked] = []
        self._calls = 0
        self._failures: Counter[tuple[str, ...]] = Counter()
        self._seconds: dict[tuple[str, ...], float] = {}
        """What each command's last call took."""
        self._tries: list[Try] = []
        self._offered: set[str] = set()
        self._is_done = self._asking is None

    @property
    def is_waiting(self) -> bool:
        return not self._is_done

    def variants(self, program: Program) -> Variants:
        if not (asking := self._asking):
            return
        earlier = logged_calls(asking.store)
        self._tries = [each for call in earlier for each in call.tries]
        self._ask_more(asking)
        known = {each.program for each in self._tries}
        passed = sorted({each.program for each in self._tries if each.has_passed}, key=len)
        if asking.replays:
            for text in passed[:_MOST_REPLAYED]:
                yield "Start anew from a model's reply", text.encode(errors="replace")
        if asking.replays:
            for call in earlier:
                if set(call.programs) - known:
                    yield from (self._judged(asking, call))
        while self._asked:
            if not (asked := next((each for each in self._asked if not each.thread.is_alive()), None)):
                self._asked[0].thread.join(seconds := 0.001 if self.context.best else 0.05)
                self.context.work.add(seconds * _WORK_OF_A_SECOND)
                yield None
                continue
            self._asked.remove(asked)
            call, command = asked.call, asked.command
            self._seconds[command] = asked.watch.spent
            self._failures[command] = self._failures[command] + 1 if call.error and not call.programs else 0
            if call.error or not call.programs:
                said = f"the reply holds no program, and ends: {_last_words(call.reply) or '(nothing)'}"
                model = "the model" if len(asking.commands) == 1 else f"`{shlex.join(command)}`"
                self.context.tell(f"Call {asked.number + 1} of {model}: {call.error or said}")
            # The next prompt needs the verdicts, and the next call need not wait for the polish.
            starts = list(self._judged(asking, call))
            self._ask_more(asking)
            yield from starts
        self._is_done = True

    def _ask_more(self, asking: Asking) -> None:
        while len(self._asked) < asking.at_once and self._calls < asking.most_calls:
            turn = self._calls % len(asking.commands)
            usable = (
                command
                for command in asking.commands[turn:] + asking.commands[:turn]
                if self._failures[command] < MOST_FAILURES
                and self.context.deadline.left > 0.7 * self._seconds.get(command, 0)
            )
            if not (command := next(usable, None)):
                return
            self._ask(asking, command, self._calls)
            self._calls += 1

    def _ask(self, asking: Asking, command: tuple[str, ...], number: int) -> None:
        # Each model is asked each kind of question in turn.
        kind = KINDS[number // len(asking.commands) % len(KINDS)]
        others = sorted(
            {each.program.encode(errors="replace") for each in self._tries if each.has_passed}, key=len
        )
        passing = list(dict.fromkeys(filter(None, [self.context.best or asking.start, *others])))
        passing = sorted(passing, key=asking.metric.size)
        if kind == "cross":  # the shortest others are often the best's own forebears
            passing[1:] = self.context.random.sample(passing[1:4], len(passing[1:4]))
        is_first = number < len(asking.commands)
        text = first_prompt(asking) if is_first else prompt(asking, kind, passing, self._tries)
        try:
            self._asked.append(_Asked(asking, command, number, Call.next_in(asking.store, text)))
        except OSError as error:
            self._failures[command] = MOST_FAILURES
            self.context.tell(f"{command[0]}: cannot start: {error.strerror}")

    def _judged(self, asking: Asking, call: Call) -> Iterator[tuple[str, bytes]]:
        call.tries = [self._try(asking, program) for program in call.programs]
        if call.tries and not any(each.has_passed for each in call.tries):
            self.context.tell(f"No program of a reply passed. The first: {call.tries[0].verdict}")
        call.log(asking.store)
        self._tries += call.tries
        # Models repeat themselves, and mending is dear.
        fresh = [each for each in call.tries if each.program not in self._offered]
        self._offered.update(each.program for each in fresh)
        for each in sorted(fresh, key=lambda each: (not each.has_passed, len(each.program))):
            yield "Start anew from a model's reply", each.program.encode(errors="replace")

    def _try(self, asking: Asking, program: str) -> Try:
        tester, text = self.context.tester, program.encode(errors="replace")
        driver, passes, count, cause = tester.comparison.driver, 0, 0, ""
        tester.screen.renew()
        tests = sorted(
            (test for test in tester.tests if not test.is_only_timed), key=lambda test: len(test.text)
        )
        for test in tester.work.budget(_COUNTING_WORK).over(tests):
            outcome = tester.screen.run(text, test.text, tester.seconds)
            # A run that asks a model cannot be repeated anyway, and a stranger's steps are not known.
            tester.work.add(1 + _WORK_OF_A_SECOND * min(outcome.seconds, tester.seconds))
            count += 1
            if tester.accepts(test, outcome):
                passes += 1
            elif not cause:
                given, wanted, got = (
                    part.decode(errors="replace")[:_LONGEST_EXCERPT]
                    for part in (
                        driver.shown(test.text, is_input=True),
                        driver.shown(test.expected),
                        driver.shown(outcome.stdout),
                    )
                )
                result = (
                    f"it raises {outcome.error}" if outcome.crashed and outcome.error else f"it gives {got!r}"
                )
                result = (
                    "it is too slow, or does what is not allowed"
                    if outcome.seconds > tester.seconds
                    else result
                )
                cause = f" On {given!r} {result}, and the answer is {wanted!r}."
        tester.screen.renew()
        size = f"{asking.metric.size(text)} {asking.metric.unit}"
        tried = "examples" if count == len(tests) else "examples that there was time for"
        return Try(program, not cause, f"{size}. It passes {passes} of the {count} {tried}.{cause}")

    def close(self) -> None:
        for asked in self._asked:
            if asked.thread.is_alive():
                asked.end("the time was up")
                asked.thread.join(0.7)
                with contextlib.suppress(OSError):
                    self.context.tell(f"Call {asked.number + 1} was ended, since the time was up.")
