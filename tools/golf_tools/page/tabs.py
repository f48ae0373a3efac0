"""What the server does for one open tab: of a problem, or of a workspace."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Coroutine
from pathlib import Path

from golf_harness import ProblemError
from golf_harness.problem.files import shown
from golf_harness.problem.folder import Problem
from golf_harness.problem.metric import METRICS
from golf_harness.problem.workspace import Workspace

from .draft import Draft
from .helper import Helper
from .views import View, as_latin

Say = Callable[[View], Awaitable[None]]
_DRAFT_SECONDS, _LOOKS_AT_THE_DRAFT = 0.1, 8
"""The problem's own files are looked at once for so many looks at the draft."""
_QUIET_SECONDS = 0.25
"""The whole check waits so long for another keystroke."""


class Tab:
    def __init__(self, say: Say) -> None:
        self._say = say
        self._helpers: list[Helper] = []
        self._tasks: dict[str, asyncio.Task[None]] = {}

    def _start(self, name: str, work: Coroutine[object, object, None]) -> None:
        """In place of the earlier task of that name."""
        if earlier := self._tasks.get(name):
            earlier.cancel()
        self._tasks[name] = asyncio.create_task(work)

    async def open(self) -> None:
        raise NotImplementedError

    async def receive(self, message: View) -> None:
        raise NotImplementedError

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*(helper.close() for helper in self._helpers))


class WorkspaceTab(Tab):
    def __init__(self, workspace: Workspace, say: Say) -> None:
        super().__init__(say)
        self._workspace = workspace
        self._scoring, self._drawing = self._helpers = [
            Helper(workspace.root, "", say, is_urgent=each) for each in (False, True)
        ]

    async def open(self) -> None:
        workspace = self._workspace
        await self._say(
            {
                "kind": "workspace",
                "name": workspace.name,
                "unit": workspace.config.score,
                "names": workspace.names(),
            }
        )
        await self._scoring.ask({"job": "scores"})

    async def receive(self, message: View) -> None:
        if message["kind"] == "thumbnails":
            self._start(
                "thumbnails", self._drawing.ask_next({"job": "thumbnails", "names": message["names"]})
            )


def _stamps(paths: list[Path]) -> dict[Path, int]:
    return {path: path.stat().st_ctime_ns for path in paths if path.exists()}


class ProblemTab(Tab):
    def __init__(self, root: Path, problem: Problem, draft: Path, say: Say, *, has_workspace: bool) -> None:
        super().__init__(say)
        self._problem, self._has_workspace = problem, has_workspace
        self._draft = Draft(draft, problem.store)
        self._quick = Helper(root, problem.name, self._hear_quick, is_urgent=True)
        self._thorough, self._aside = Helper(root, problem.name, say), Helper(root, problem.name, say)
        self._changing = Helper(root, problem.name, say, is_urgent=True)
        self._helpers = [self._quick, self._thorough, self._aside, self._changing]
        self._latest: View = {}
        """The text on screen, with its revision."""
        self._described = asyncio.Event()

    async def open(self) -> None:
        await self._say_draft(file=shown(self._draft.path), has_workspace=self._has_workspace)
        self._start("watching", self._watch())

    async def _say_draft(self, **more: object) -> None:
        await self._say(
            {"kind": "draft", "bytes": as_latin(self._draft.content), "version": self._draft.version, **more}
        )

    async def _watch(self) -> None:
        problem, made_of, candidates = self._problem, None, None
        while True:
            with contextlib.suppress(
                ProblemError, OSError
            ):  # a file may be half saved, and a helper says what lasts
                if made_of != (
                    made_of := _stamps(
                        [*problem.files(), problem.root / "golf.toml", problem.root / "statement.md"]
                    )
                ):
                    await self._reload()
                    candidates = None
                if candidates != (
                    candidates := _stamps(
                        [path for path in problem.solutions() if path != self._draft.path.absolute()]
                    )
                ):
                    self._start("goals", self._goals())
            for _ in range(_LOOKS_AT_THE_DRAFT):
                await asyncio.sleep(_DRAFT_SECONDS)
                with contextlib.suppress(ProblemError):
                    if self._draft.has_changed():
                        await self._say_draft()

    async def _goals(self) -> None:
        self._aside.end()  # it must see the candidates anew
        await self._aside.ask({"job": "goals"})
        await self._aside.until_idle()
        self._aside.end()

    async def _reload(self) -> None:
        self._described.clear()
        self._quick.end()
        self._thorough.end()
        await self._quick.ask({"job": "describe"})
        await self._quick.until_idle()
        self._described.set()
        await self._say({"kind": "again"})

    async def receive(self, message: View) -> None:
        match message["kind"]:
            case "edit":
                await self._edit(message)
            case "trace" if message["revision"] == self._latest.get("revision"):
                self._start(
                    "trace",
                    self._quick.ask_next({**self._latest, "job": "trace", "example": message["example"]}),
                )
            case "keep":
                self._draft.keep(self._draft.content)
            case "add":
                self._start("add", self._change({**self._latest, "job": "add", "revision": None}))
            case "sample":
                self._start(
                    "sample",
                    self._change(
                        {"job": "make_sample", "text": message["text"], "answer": message["answer"]}
                    ),
                )

    async def _change(self, request: View) -> None:
        await self._changing.ask_next(request)
        await self._changing.until_idle()
        self._changing.end()
        self._start("goals", self._goals())

    async def _edit(self, message: View) -> None:
        content, revision = message["bytes"].encode("latin-1"), message["revision"]
        self._latest = {"bytes": message["bytes"], "revision": revision}
        for name in ("trace", "check"):
            if task := self._tasks.get(name):
                task.cancel()
        self._thorough.end_if_busy()
        self._start("samples", self._judge_samples())
        program = self._problem.config.split_notes(content)[0]
        sizes = {unit: metric.size(program) for unit, metric in METRICS.items()}
        await self._say(
            {"kind": "sizes", "revision": revision, "sizes": sizes, "unit": self._problem.metric.unit}
        )
        if self._draft.save(content, message["version"]):
            await self._say({"kind": "saved", "revision": revision, "version": self._draft.version})
        else:
            await self._say_draft()

    async def _judge_samples(self) -> None:
        await self._described.wait()
        await self._quick.ask({**self._latest, "job": "samples"})

    async def _hear_quick(self, message: View) -> None:
        await self._say(message)
        if message["kind"] == "samples" and message["revision"] == self._latest["revision"]:
            if not message["verdict"]:
                self._start("check", self._when_quiet("check"))
            elif message["verdict"] == "CE" and "??" in self._latest["bytes"]:
                self._start("check", self._when_quiet("fill"))

    async def _when_quiet(self, job: str) -> None:
        await asyncio.sleep(_QUIET_SECONDS)
        await self._thorough.ask({**self._latest, "job": job})
