"""A hole's statement as Markdown. The site keeps it as HTML, within a Go template."""

import html
import re
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from typing import Any

_ACTION = re.compile(r"(?:\s*\{\{-|\{\{)\s*(.*?)\s*(?:-\}\}\s*|\}\})", re.DOTALL)
_WORD = re.compile(r'"[^"]*"|[()]|[^\s()]+')
_FUNCTIONS: dict[str, Any] = {
    "eq": lambda first, *others: first in others,
    "or": lambda *values: any(values),
    "and": lambda *values: all(values),
    "not": lambda value: not value,
    "hasPrefix": str.startswith,
    "hasSuffix": str.endswith,
    "index": lambda items, at: items[int(at)],
}


def _evaluate(words: Iterator[str], fields: Mapping[str, Any]) -> Any:
    values = []
    for word in words:
        if word == ")":
            break
        if word == "(":
            values.append(_evaluate(words, fields))
        else:
            values.append(
                fields.get(word[1:], "") if word[0] == "." else _FUNCTIONS.get(word, word.strip('"'))
            )
    return values[0](*values[1:]) if callable(values[0]) else values[0]


def _expand(parts: list[str], at: int, fields: Mapping[str, Any]) -> tuple[str, int]:
    """Text and actions take turns in `parts`. Returns at the `else` or `end` that closes this block."""
    text = parts[at]
    while (at := at + 1) < len(parts) and (action := parts[at]) not in ("else", "end"):
        keyword, *rest = _WORD.findall(action)
        if keyword in ("if", "range"):
            value, start = _evaluate(iter(rest), fields), at + 1
            body, at = _expand(parts, start, fields)
            otherwise, at = _expand(parts, at + 1, fields) if parts[at] == "else" else ("", at)
            if keyword == "range":
                body = "".join(_expand(parts, start, {"Key": key, "Value": value[key]})[0] for key in value)
            text += body if value else otherwise
        elif fields.keys() >= {word[1:] for word in (keyword, *rest) if word[0] == "."}:
            text += html.escape(str(_evaluate(iter([keyword, *rest]), fields)))
        text += parts[at := at + 1]
    return text, at


def expanded(template: str, fields: Mapping[str, Any]) -> str:
    """It knows the few actions that the site uses."""
    return _expand(_ACTION.split(template), 0, fields)[0]


class _Markdown(HTMLParser):
    _BEFORE = {  # noqa: RUF012
        **dict.fromkeys(("p", "div", "table", "ul", "ol", "dl"), "\n\n"),
        **dict.fromkeys(("br", "tr", "dd"), "\n"),
        **dict.fromkeys(("td", "th"), " | "),
        "li": "\n- ",
        "h3": "\n\n## ",
        "sup": "^(",
        "sub": "_(",
    }
    _AROUND = {"b": "**", "strong": "**", "code": "`", "tt": "`"}  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self.pieces = [""]
        """Prose and preformatted text take turns."""

    def _mark(self, tag: str, text: str) -> None:
        if tag == "pre":
            self.pieces.append("")
        elif len(self.pieces) % 2:
            self.pieces[-1] += self._AROUND.get(tag, text)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._mark(tag, self._BEFORE.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self._mark(tag, ")" if tag in ("sup", "sub") else "\n\n" if self._BEFORE.get(tag) == "\n\n" else "")

    def handle_data(self, data: str) -> None:
        self.pieces[-1] += re.sub(r"\s+", " ", data) if len(self.pieces) % 2 else data


def as_markdown(page: str) -> str:
    (parser := _Markdown()).feed(page)
    parser.close()
    blocks = (
        "```\n" + piece.strip("\n").rstrip() + "\n```"
        if at % 2
        else re.sub(r"\n{3,}", "\n\n", re.sub(r" *\n *", "\n", re.sub(" +", " ", piece))).strip()
        for at, piece in enumerate(parser.pieces)
    )
    return "\n\n".join(filter(None, blocks))
