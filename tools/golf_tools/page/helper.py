"""A helper process, seen from the server. It does one request at a time, and a new one ends the stale."""

import asyncio
import contextlib
import json
import sys
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path

from .views import View

_LONGEST_MESSAGE = 1 << 28
_YIELDING_SECONDS, _ENDING_SECONDS = 0.3, 3
Process = asyncio.subprocess.Process


class Helper:
    def __init__(
        self, root: Path, problem: str, hear: Callable[[View], Awaitable[None]], *, is_urgent: bool = False
    ) -> None:
        """One that is not urgent gives way to the others on the processor."""
        self._command = [
            sys.executable,
            "-P",
            "-m",
            f"{__package__}.jobs",
            str(root),
            problem,
            str(int(is_urgent)),
        ]
        self._hear = hear
        self._process: Process | None = None
        self._idle, self._turn = asyncio.Event(), asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()
        self._idle.set()

    async def ask(self, request: View) -> None:
        """In place of the request under way."""
        async with self._turn:
            if not self._idle.is_set():
                self._write({"job": "stop"})
                try:
                    await asyncio.wait_for(self._idle.wait(), _YIELDING_SECONDS)
                except TimeoutError:
                    self.end()
            await self._send(request)

    async def ask_next(self, request: View) -> None:
        """After the request under way."""
        while True:
            await self.until_idle()
            async with self._turn:
                if self._idle.is_set():
                    return await self._send(request)

    async def until_idle(self) -> None:
        await self._idle.wait()

    async def _send(self, request: View) -> None:
        if not self._process:
            pipe = asyncio.subprocess.PIPE
            self._process = await asyncio.create_subprocess_exec(
                *self._command, stdin=pipe, stdout=pipe, limit=_LONGEST_MESSAGE, start_new_session=True
            )
            self._start(self._listen(self._process))
        self._idle.clear()
        self._write(request)

    def _write(self, request: View) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")

    def _start(self, work: Coroutine[object, object, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _listen(self, process: Process) -> None:
        assert process.stdout
        async for line in process.stdout:
            if process is self._process and line.endswith(b"\n"):
                if (message := json.loads(line))["kind"] == "idle":
                    self._idle.set()
                else:
                    await self._hear(message)
        await process.wait()
        if process is self._process:
            self.end()
            await self._hear({"kind": "error", "text": "The process that judged this ended abruptly."})

    def end_if_busy(self) -> None:
        if not self._idle.is_set():
            self.end()

    def end(self) -> None:
        """Closing its input tells it to clear up and go. So does the death of this process."""
        process, self._process = self._process, None
        self._idle.set()
        if process and process.stdin:
            process.stdin.close()
            self._start(self._see_out(process))

    @staticmethod
    async def _see_out(process: Process) -> None:
        try:
            await asyncio.wait_for(process.wait(), _ENDING_SECONDS)
        except TimeoutError:
            with contextlib.suppress(ProcessLookupError):
                process.kill()

    async def close(self) -> None:
        self.end()
        await asyncio.gather(*self._tasks, return_exceptions=True)
