"""Reading holes from a clone of code-golf/code-golf. Lists and answers are read, and generators are built."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from golf_harness import ProblemError
from golf_harness.problem.files import read_bytes, read_saved_text, shown

from .generators import Generators, NoGeneratorsError
from .hole import Hole, hole_id
from .statements import as_markdown, expanded

_INHERITED = ("data", "preamble")
_COMPARISONS = {"\n": "sorted-lines", "\n\n": "sorted-blocks"}
_SAMPLED_SUBMISSIONS, _MOST_SAMPLED_BYTES = 4, 60_000
_ONE_OF = re.compile(
    r'fixedTests\("(?P<list>[^"]+)"\).*?append\(\w+\[\w+\.(?P<key>in|out)\].*oneOfPerOutputJudge', re.DOTALL
)
"""A judge that takes any answer which some list gives to the argument, read forwards or backwards."""
_LISTED = re.compile(r'case ((?:"[^"]+",?\s*)+):\s*answers = (.*)')


def _cases(path: Path) -> Iterator[tuple[str, str]]:
    """`<` starts a line of input and `>` one of output. Any other line ends the case."""
    case = {"<": "", ">": ""}
    for line in read_bytes(path).decode().removesuffix("\n").split("\n"):
        if (mark := line[:1]) in case:
            case[mark] += ("\n" if case[mark] else "") + line[1:].removesuffix("\r").removeprefix(" ")
        else:
            yield case["<"], case[">"]
            case = {"<": "", ">": ""}
    yield case["<"], case[">"]


class Clone:
    def __init__(self, root: Path) -> None:
        self._root, path = root, root / "config/data/holes.toml"
        if not path.is_file():
            raise ProblemError(
                f"{shown(root)}: no config/data/holes.toml; this is no clone of code-golf/code-golf"
            )
        self._rows: dict[str, dict[str, Any]] = {}
        try:
            for name, row in tomllib.loads(read_saved_text(path).decode()).items():
                self._rows[hole_id(name)] = row | {"name": name}
                for variant in row.get("variants", ()):
                    self._rows[hole_id(variant["name"])] = {
                        key: row[key] for key in _INHERITED if key in row
                    } | variant
        except (ValueError, KeyError, TypeError) as error:
            raise ProblemError(f"{shown(path)}: {error}") from None
        self.lack = ""
        """What would get the holes that are not judged as on the site."""
        self.aliases = {
            other: key
            for key, row in self._rows.items()
            for other in row.get("aliases", []) + row.get("redirects", [])
        }
        self._go = [read_bytes(file).decode(errors="replace") for file in sorted(root.glob("hole/*.go"))]
        self._listed = {
            key: call
            for text in self._go
            for keys, call in _LISTED.findall(text)
            for key in re.findall('"([^"]+)"', keys)
        }

    @property
    def ids(self) -> list[str]:
        return list(self._rows)

    def hole(self, key: str) -> Hole:
        try:
            return self._hole(key, self._rows[key])
        except (ValueError, LookupError, TypeError) as error:
            raise ProblemError(f"{shown(self._root)}: the hole {key} cannot be read: {error!r}") from None

    @cached_property
    def _generators(self) -> Generators | None:
        try:
            generators = Generators(self._root, self.ids)
        except NoGeneratorsError as error:
            self.lack = str(error)
            return None
        self.lack = "their generators do not build offline, so write a reference.py and a cases.py"
        return generators

    def _list(self, name: str) -> list[tuple[str, str]]:
        listing = self._root / f"hole/fixed-tests/{name}.txt"
        return [case for case in _cases(listing) if any(case)] if listing.is_file() else []

    def _hole(self, key: str, row: dict[str, Any]) -> Hole:
        source = next((text for text in self._go if f'answerFunc("{key}"' in text), "")
        fixed = self._root / f"config/hole-answers/{key.replace('√2', 'root-2')}.txt"
        answer = read_bytes(fixed) if fixed.is_file() and not source else None
        fields = {
            "Name": row["name"],
            "Answer": (answer or b"").decode().removesuffix("\n"),
            "DataMap": json.loads(row.get("data", "{}")),
        }
        call = self._listed.get(key, source)
        hole = Hole(
            key,
            row["name"],
            as_markdown(expanded(row.get("preamble", ""), fields)),
            answer,
            separator=row.get("output-delimiter", "\n\n" if 'WithSep("\\n\\n"' in call else "\n"),
            runs_halves="Multirun" in call,
            ignores_case=bool(row.get("case-fold")),
            compare=_COMPARISONS.get(row.get("multiset-item-delimiter", ""), ""),
        )
        if f'judge("{key}"' in source:
            return self._with_own_judge(hole, source)
        cases = [(given, [output]) for given, output in self._list(key)]
        hole = replace(hole, cases=cases if any(answers[0] for _, answers in cases) else ())
        return self._generated(hole) if answer is None and (source or not hole.cases) else hole

    def _with_own_judge(self, hole: Hole, source: str) -> Hole:
        if "return run.Code" in source:
            return replace(hole, compare="source")
        if not (found := _ONE_OF.search(source)):
            return replace(hole, is_generated=True)
        answers: dict[str, list[str]] = {}
        for case in self._list(found["list"]):
            given, output = case if found["key"] == "in" else case[::-1]
            answers.setdefault(given, []).append(output)
        return replace(hole, cases=[*answers.items()], ignores_case=bool(re.search(r"\}, true\)\)", source)))

    def _generated(self, hole: Hole) -> Hole:
        hole, runs = replace(hole, is_generated=True), []
        if not (generators := self._generators) or hole.id not in generators.ids:
            return hole
        for submission in generators.submissions(hole.id, _SAMPLED_SUBMISSIONS):
            runs += [run for run in submission if run not in runs]
            if len(str(runs)) > _MOST_SAMPLED_BYTES:
                break
        return replace(hole, runs=runs, cases_py=generators.cases_py(hole.id)) if runs else hole
