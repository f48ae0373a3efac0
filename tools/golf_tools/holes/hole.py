"""One hole, and the files of its folder."""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass

ORDERS = 10
"""The site shuffles a list anew each time, so several orders keep a program from fitting one."""


@dataclass(frozen=True)
class Hole:
    id: str
    name: str
    statement: str
    answer: bytes | None = None
    """Of a hole with no input."""
    cases: Sequence[tuple[str, str]] = ()
    separator: str = "\n"
    runs_halves: bool = False
    is_generated: bool = False
    """The site makes cases of its own, beyond any that are listed."""
    ignores_case: bool = False
    compare: str = ""


def hole_id(name: str) -> str:
    return re.sub(r" -|[ ;\u2013]", "-", re.sub("[!(),\u2019?]", "", name)).lower()


def _runs(hole: Hole) -> list[dict[str, object]]:
    rng, cases = random.Random(hole.id), list(hole.cases)
    orders = [cases, *(rng.sample(cases, len(cases)) for _ in range(ORDERS - 1))]
    if hole.runs_halves:
        orders += [half for order in orders for half in (order[: len(cases) // 2], order[len(cases) // 2 :])]
    return [
        {
            "input": [given for given, _ in order],
            "output": "".join(out + hole.separator for _, out in order if out),
        }
        for order in orders
    ]


def _warning(hole: Hole) -> str:
    if not hole.is_generated:
        return (
            f"The site shuffles these cases anew each time, and this folder has {ORDERS} orders."
            if hole.cases
            else ""
        )
    known = "only those that it lists" if hole.cases else "none of them"
    return (
        f"The site makes its cases anew for each submission, and this folder has {known}. To judge as the "
        "site does, write a reference.py that reads sys.argv, and a cases.py that describes one argument."
    )


def files_of(hole: Hole) -> dict[str, bytes]:
    settings = ['venue = "code.golf"', f"hidden = {json.dumps(hole.is_generated)}"]
    settings += ["ignore_case = true"] if hole.ignores_case else []
    settings += [f'compare = "{hole.compare}"'] if hole.compare else []
    warning = _warning(hole)
    comment = "".join(f"# {sentence.strip()}.\n" for sentence in re.split(r"\.(?: |$)", warning) if sentence)
    files = {
        "golf.toml": f"{comment}name = {json.dumps(hole.name, ensure_ascii=False)}\n\n[judge]\n"
        + "\n".join(settings)
        + "\n",
        "statement.md": "\n\n".join(
            filter(None, [f"# {hole.name}", hole.statement, warning and f"> {warning}"])
        )
        + "\n",
    }
    if hole.cases:
        files["samples/site.json"] = json.dumps(_runs(hole), ensure_ascii=False) + "\n"
    encoded = {name: text.encode(errors="replace") for name, text in files.items()}
    return encoded | ({} if hole.answer is None else {"samples/answer.out": hole.answer})
