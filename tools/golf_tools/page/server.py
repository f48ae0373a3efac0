"""The server of `golf serve`: one document and one socket, for the golfer alone.

It serves no file by its path.
"""

import asyncio
import contextlib
import json
import logging
import os
import secrets
import signal
from collections.abc import AsyncIterator, Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, serve

from golf_harness import ProblemError
from golf_harness.problem.finding import Place, load_place, problem_in
from golf_harness.problem.workspace import Workspace

from .document import document
from .draft import own_draft
from .tabs import ProblemTab, Say, Tab, WorkspaceTab
from .views import View

HOST = "127.0.0.1"
_LONGEST_MESSAGE = 1 << 24
_HEADERS = {
    "Content-Type": "text/html; charset=utf-8",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def _asked(request: Request | None, name: str) -> str:
    return parse_qs(urlsplit(request.path).query).get(name, [""])[0] if request else ""


class Site:
    def __init__(self, place: Place, file: Path | None) -> None:
        self._place = problem_in(place, file) if file else place
        self._file, self._token, self._host = file, secrets.token_urlsafe(24), ""

    async def serve(self, port: int, announce: Callable[[str], None]) -> None:
        """Until a signal ends it."""
        stopped = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        silent = logging.Logger("page", logging.CRITICAL)  # a browser opens connections that it never uses
        try:
            server = await serve(
                self._talk,
                HOST,
                port,
                process_request=self._answer,
                max_size=_LONGEST_MESSAGE,
                compression=None,
                ping_timeout=None,
                close_timeout=1,
                open_timeout=2,
                logger=silent,
            )
        except OSError as error:
            raise ProblemError(f"--port {port}: {os.strerror(error.errno or 0)}") from None
        async with server:
            self._host = f"{HOST}:{next(iter(server.sockets)).getsockname()[1]}"
            announce(f"http://{self._host}/?token={self._token}")
            await stopped.wait()

    def _answer(self, connection: ServerConnection, request: Request) -> Response | None:
        """None lets the socket open."""
        headers, path = request.headers, urlsplit(request.path).path
        is_golfers = (
            headers.get_all("Host") == [self._host]
            and headers.get_all("Origin") in ([], [f"http://{self._host}"])
            and secrets.compare_digest(_asked(request, "token").encode(), self._token.encode())
        )
        if not is_golfers:
            return connection.respond(HTTPStatus.FORBIDDEN, "Use the address that golf serve has printed.\n")
        if path == "/socket":
            return None
        if path != "/":
            return connection.respond(HTTPStatus.NOT_FOUND, "There is only one page.\n")
        response = connection.respond(HTTPStatus.OK, document())
        del response.headers["Content-Type"]
        response.headers.update(_HEADERS)
        return response

    def _tab(self, name: str, say: Say) -> Tab:
        place = self._place
        if not isinstance(place, Workspace):
            return ProblemTab(place.root, place, self._file or own_draft(place), say, has_workspace=False)
        workspace = load_place(place.root)  # it may have gained problems
        assert isinstance(workspace, Workspace)
        if not name:
            return WorkspaceTab(workspace, say)
        if name not in workspace.names():
            raise ProblemError(f"no problem is called {name}")
        problem = workspace.problem(name)
        return ProblemTab(problem.root, problem, own_draft(problem), say, has_workspace=True)

    async def _talk(self, connection: ServerConnection) -> None:
        async def say(message: View) -> None:
            with contextlib.suppress(ConnectionClosed):
                await connection.send(json.dumps(message))

        @contextlib.asynccontextmanager
        async def explaining() -> AsyncIterator[None]:
            try:
                yield
            except (ProblemError, OSError) as error:
                await say({"kind": "error", "text": str(error)})

        async with explaining():
            tab = self._tab(_asked(connection.request, "problem"), say)
            try:
                await tab.open()
                with contextlib.suppress(ConnectionClosed):
                    async for text in connection:
                        async with explaining():
                            await tab.receive(json.loads(text))
            finally:
                await tab.close()
