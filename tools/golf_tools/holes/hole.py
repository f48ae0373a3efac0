"""One hole, and the files of its folder."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Hole:
    id: str
    name: str
    statement: str
    answer: bytes | None = None
    """Of a hole with no input."""
    cases: Sequence[tuple[str, Sequence[str]]] = ()
    """Of a hole with a list: each argument, with all its right answers."""
    separator: str = "\n"
    runs_halves: bool = False
    is_generated: bool = False
    """The site makes cases of its own, beyond any that are listed."""
    runs: Sequence[tuple[Sequence[str], str]] = ()
    """Some that the site's generator has made."""
    cases_py: str = ""
    ignores_case: bool = False
    compare: str = ""

    @property
    def is_judged_as_on_the_site(self) -> bool:
        return bool(self.cases_py) or not self.is_generated


def hole_id(name: str) -> str:
    return re.sub(r" -|[ ;\u2013]", "-", re.sub("[!(),\u2019?]", "", name)).lower()


def _warning(hole: Hole) -> str:
    if hole.is_judged_as_on_the_site:
        return ""
    known = "only those that it lists" if hole.cases else "none of them"
    return (
        f"The site makes its cases anew for each submission, and this folder has {known}. "
        "With Go installed, `golf pull --from CLONE` builds the site's generator."
    )


def _samples(hole: Hole) -> dict[str, object]:
    """site.json has whole runs. A list stands there too, in its own order."""
    if hole.runs or not hole.cases:
        return (
            {"site.json": [{"input": arguments, "output": answer} for arguments, answer in hole.runs]}
            if hole.runs
            else {}
        )
    cases = [
        {"input": given, "output": list(answers) if answers[1:] else answers[0]}
        for given, answers in hole.cases
    ]
    whole = "".join(answers[0] + hole.separator for _, answers in hole.cases if answers[0])
    return {
        "cases.json": {"cases": cases, "separator": hole.separator, "halves": hole.runs_halves},
        "site.json": [{"input": [given for given, _ in hole.cases], "output": whole}],
    }


def files_of(hole: Hole) -> dict[str, bytes]:
    settings = ['venue = "code.golf"', f"hidden = {json.dumps(hole.is_generated)}"]
    if hole.ignores_case:
        settings.append("ignore_case = true")
    if hole.compare:
        settings.append(f'compare = "{hole.compare}"')
    warning = _warning(hole)
    files = {
        "golf.toml": f"name = {json.dumps(hole.name, ensure_ascii=False)}\n\n[judge]\n"
        + "\n".join(settings)
        + "\n",
        "statement.md": "\n\n".join(
            filter(None, [f"# {hole.name}", hole.statement, warning and f"> {warning}"])
        )
        + "\n",
    }
    if hole.cases_py:
        files["cases.py"] = hole.cases_py
    for name, document in _samples(hole).items():
        files[f"samples/{name}"] = json.dumps(document, ensure_ascii=False) + "\n"
    encoded = {name: text.encode(errors="replace") for name, text in files.items()}
    return encoded | ({} if hole.answer is None else {"samples/answer.out": hole.answer})
