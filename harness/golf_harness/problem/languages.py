"""The `[languages]` table: how to build and run what is not Python."""

import re
from typing import Any, NamedTuple


class Language(NamedTuple):
    extension: str
    run: tuple[str, ...]
    build: tuple[str, ...] = ()


def _command(name: str, value: Any) -> tuple[str, ...]:
    is_words = isinstance(value, list) and all(isinstance(word, str) and "\0" not in word for word in value)
    if not (is_words and value and value[0]):
        raise ValueError(f'{name} must be a list of words, like ["ruby", "{{file}}"], not {value!r}')
    return tuple(value)


def read_languages(table: Any) -> tuple[Language, ...]:
    if not isinstance(table, dict):
        raise ValueError("languages must be a table, begun by a line [languages]")
    languages: dict[str, Language] = {}
    for key, row in table.items():
        name, extension = f"languages.{key}", key.removeprefix(".").lower()
        if extension == "py":
            raise ValueError(f"{name}: Python needs no row; choose its version with judge.python")
        if not re.fullmatch(r"[\w+-]+", extension) or extension in languages:
            raise ValueError(f"{name}: each key must be one file extension, like rb, given once")
        if not (isinstance(row, dict) and {"run"} <= row.keys() <= {"run", "build"}):
            raise ValueError(f'{name} needs run, and may have build: {{ run = ["ruby", "{{file}}"] }}')
        language = Language(extension, **{part: _command(f"{name}.{part}", row[part]) for part in row})
        if not any("{file}" in word for word in language.run + language.build):
            raise ValueError(f"{name}: no command names the source, {{file}}")
        languages[extension] = language
    return tuple(languages.values())
