"""The one HTML document, with its style and script inside. A still copy holds its messages as well."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from pathlib import Path

from golf_harness.judging.judge import Judge
from golf_harness.problem.finding import Place

from ..contest.scores import Score
from ..task import Task
from .views import View, candidates_view, goals_view, problem_view, score_view, thumbnail_view

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("bytes.js", "pictures.js", "problem.js", "workspace.js", "main.js")


def _allowed(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def document(messages: Sequence[View] = ()) -> str:
    """With no messages, it asks the server for them."""
    style = (_STATIC / "page.css").read_text("utf-8")
    script = "".join((_STATIC / name).read_text("utf-8") for name in _SCRIPTS)
    policy = f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; img-src data:"
    parts = {
        "policy": policy if messages else f"{policy}; connect-src 'self'",
        "style": style,
        "messages": html.escape(json.dumps(messages), quote=False),
        "script": script,
    }
    return (_STATIC / "page.html").read_text("utf-8").format_map(parts)


def problem_copy(judge: Judge, task: Task, numbers: Sequence[int]) -> bytes:
    messages: list[View] = [
        {"kind": "problem", **problem_view(judge, numbers)},
        {"kind": "goals", "goals": goals_view(task), "candidates": candidates_view(judge.problem)},
    ]
    return document(messages).encode()


def workspace_copy(place: Place, scores: Sequence[Score], unit: str) -> bytes:
    rows = [
        {"kind": "score", **score_view(score), "thumbnail": thumbnail_view(score.problem)} for score in scores
    ]
    names = [*dict.fromkeys(score.problem.name for score in scores)]
    return document([{"kind": "workspace", "name": place.name, "unit": unit, "names": names}, *rows]).encode()
