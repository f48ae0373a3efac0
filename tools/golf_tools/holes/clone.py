"""Reading holes from a clone of code-golf/code-golf. Its Go source is read as text, and never run."""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from golf_harness import ProblemError
from golf_harness.problem.files import read_bytes, read_saved_text, shown

from .hole import Hole, hole_id
from .statements import as_markdown, expanded

_INHERITED = ("data", "preamble")
_COMPARISONS = {"\n": "sorted-lines", "\n\n": "sorted-blocks"}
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

    def _hole(self, key: str, row: dict[str, Any]) -> Hole:
        generator = next((text for text in self._go if f'answerFunc("{key}"' in text), "")
        fixed = self._root / f"config/hole-answers/{key.replace('√2', 'root-2')}.txt"
        answer = read_bytes(fixed) if fixed.is_file() and not generator else None
        listing = self._root / f"hole/fixed-tests/{key}.txt"
        # A hole with a judge of its own takes other answers too.
        is_usable = listing.is_file() and not any(f'judge("{key}"' in text for text in self._go)
        cases = [case for case in _cases(listing) if any(case)] if is_usable else []
        call = self._listed.get(key, generator)
        fields = {
            "Name": row["name"],
            "Answer": (answer or b"").decode().removesuffix("\n"),
            "DataMap": json.loads(row.get("data", "{}")),
        }
        return Hole(
            key,
            row["name"],
            as_markdown(expanded(row.get("preamble", ""), fields)),
            answer,
            cases if any(output for _, output in cases) else (),
            "\n\n" if 'WithSep("\\n\\n"' in call else "\n",
            runs_halves="Multirun" in call,
            is_generated=answer is None and (bool(generator) or not cases),
            ignores_case=bool(row.get("case-fold")),
            compare=_COMPARISONS.get(row.get("multiset-item-delimiter", ""), ""),
        )
