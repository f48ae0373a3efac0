"""Rules as regular expressions over a grid's text, in which a cell takes 3 characters and a row 2 more."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .rules import Phase, Reach, Rule, substitutions


class View(NamedTuple):
    """The text that the expressions see."""

    width: int | None
    """None if it varies."""
    is_turning: bool


def _one_of(colours: frozenset[int]) -> str:
    digits = "".join(str(colour) if colour in colours else " " for colour in range(10))
    if " " not in digits:
        return r"\d"
    spans = re.sub(r"(\d)\d\d+(\d)", r"\1-\2", digits).replace(" ", "")
    return f"[{spans}]" if spans[1:] else spans


def _skip(rows: int, characters: int, view: View) -> str:
    if rows and view.width is None:
        cells = "len(g)" if view.is_turning else "len(g[0])"
        return f".{{<{3 * rows}*{cells}{2 * rows + characters:+}>}}".replace("+0>", ">")
    count = rows * (3 * (view.width or 0) + 2) + characters
    return "." * count if count < 5 else f".{{{count}}}"


def _expression(rule: Rule, view: View) -> tuple[str, str]:
    """And its replacement. A count that depends on the width stands as code in angle brackets."""
    text, replacement = "", str(min(rule.palette)) if len(rule.palette) == 1 else ""

    def test(colours: frozenset[int] | None) -> str:
        nonlocal replacement
        if colours is None and not replacement:
            replacement = "\\" + str(len(re.findall(r"(?<!\\)\((?!\?)", text)) + 1)
            return f"({_one_of(rule.palette)})"
        return replacement if colours is None else _one_of(colours)

    ordered = sorted(rule.conditions, key=lambda each: (each.reach.value, each.down, each.right))
    cells = [each for each in ordered if each.reach is Reach.CELL]
    rays = [each for each in ordered if each.reach in (Reach.FIRST, Reach.ANY)]
    old = _one_of(rule.old)
    closer = ")" if view.is_turning else "]"
    for down, right, _, colours in (each for each in cells if each[:2] < (0, 0)):
        text += f"(?<={test(colours)}{_skip(-down, -3 * right - 1, view)})"
    text += "" if rays else old
    if ahead := [each for each in cells if each[:2] > (0, 0)]:
        text += "(?="
        row, column = 0, int(not rays)
        for down, right, _, colours in ahead:
            text += _skip(down - row, 3 * right - column, view)
            text += test(colours)
            row, column = down, 3 * right + 1
        text += ")"
    for down, right, reach, colours in rays:
        if not down:
            text += f"(?=[^{closer}]*" if reach is Reach.ANY else f"(?=[{old.strip('[]')}, ]*"
        elif reach is Reach.ANY:
            text += f"(?=({_skip(1, 3 * right, view)})+"
        else:
            text += f"(?=({old}{_skip(1, 3 * right - 1, view)})*"
        text += test(colours) + ")"
    text += old if rays else ""
    return text + "(?!,)" * any(each.reach is Reach.EDGE for each in ordered), replacement


def length(rule: Rule) -> int:
    return len(_expression(rule, View(10, True))[0])


def _arguments(group: list[Rule], view: View) -> str:
    expressions, replacements = zip(*(_expression(rule, view) for rule in group), strict=True)
    counted = re.compile(r"(?<={)<(.*?)>")
    counts = counted.findall(text := "|".join(expressions))
    formatting = f"%({','.join(counts)})" if counts else ""
    return f"{counted.sub('%d', text)!r}{formatting},{replacements[0]!r}"


def program(name: str, phases: Sequence[Phase], view: View) -> str:
    turned = "f'{*zip(*g[::-1]),}'" if view.is_turning else "str(g)"
    lines = []
    for rules, passes in phases:
        if not any(rule.conditions for rule in rules) and len(rules[0].old) == len(rules) == 1:
            lines.append(f"g=eval(str(g).replace(*'{min(rules[0].old)}{min(rules[0].palette)}'))")
            continue
        text = turned
        for group in substitutions(rules):
            text = f"re.sub({_arguments(group, view)},{text})"
        if len(phases) == 1:
            function = f"g,k={passes - 1}:-k*g or {name}(eval({text}),k-1)"
            return f"import re\n{name}=lambda " + (function if passes > 1 else f"g:eval({text})")
        lines.append((f"for k in[0]*{passes}:" if passes > 1 else "") + f"g=eval({text})")
    if len(phases) > 1 and all(len(substitutions(rules)) == 1 for rules, _ in phases):
        table = "+".join(f"[({_arguments(rules, view)})]*{passes}" for rules, passes in phases)
        if "len(" not in table:
            return f"import re\n{name}=lambda g:[g:=eval(re.sub(*k,{turned}))for k in{table}][-1]"
    return f"import re\ndef {name}(g):\n " + "\n ".join([*lines, "return g"])
