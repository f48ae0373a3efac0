"""The ways to build a string.

Each way is read into the parts of an f-string, and every other way is written from those.
"""

import ast
import re
import string
from collections.abc import Iterator

from ...analysis.facts import Facts
from ...analysis.kinds import NUMBERS
from .. import toolkit as t
from ..branches.merging import CHOICES, as_conditional
from ..rewrite import Proposals, example, rewrite, rule

Parts = list[str | ast.FormattedValue]
_PLAIN = (*NUMBERS, str, list, tuple, dict, set)
"""`format` and `str` agree on these."""
_PERCENT_FIELD = re.compile(r"%(%|[sr]|\d*d|\d*\.\d+f)")
_SHARED_SPECS = {int: re.compile(r"\d*[dxXo]"), float: re.compile(r"\d*\.\d+f")}


def _field(value: ast.expr, conversion: str | None = None, spec: str | None = None) -> ast.FormattedValue:
    format_spec = ast.JoinedStr([ast.Constant(spec)]) if spec else None
    return ast.FormattedValue(value, ord(conversion) if conversion else -1, format_spec)


def str_is_format(value: ast.expr, facts: Facts) -> bool:
    differs = facts.mentions("__format__", "enum", "decimal") or facts.is_open
    return facts.has_oracle or facts.type_of(value) in _PLAIN or not differs


def _as_str(value: ast.expr, facts: Facts) -> ast.FormattedValue:
    return _field(value, None if str_is_format(value, facts) else "s")


def _read_format(template: str, call: ast.Call, facts: Facts) -> Parts | None:
    values = {str(index): value for index, value in enumerate(call.args)}
    values |= {argument.arg or "**": argument.value for argument in call.keywords}
    if ast.Starred in map(type, call.args) or "**" in values:
        return None
    try:
        pieces = list(string.Formatter().parse(template))
    except ValueError:
        return None
    if len({name == "" for _, name, _, _ in pieces if name is not None and not name.isidentifier()}) > 1:
        return None
    parts: Parts = []
    used: list[ast.expr] = []
    position = 0
    for text, name, spec, conversion in pieces:
        parts.append(text)
        if name is None:
            continue
        if not name:
            name, position = str(position), position + 1
        if name not in values or "{" in (spec or "") or conversion not in (None, "r", "s", "a"):
            return None
        parts.append(_field(values[name], conversion, spec))
        used.append(values[name])
    return parts if used == list(values.values()) or all(map(facts.is_inert, values.values())) else None


def _read_percent(template: str, operand: ast.expr, facts: Facts) -> Parts | None:
    if not (facts.has_oracle or isinstance(operand, ast.Tuple) or facts.type_of(operand) in (*NUMBERS, str)):
        return None
    values = list(operand.elts) if isinstance(operand, ast.Tuple) else [operand]
    parts: Parts = []
    for index, piece in enumerate(_PERCENT_FIELD.split(template)):
        if index % 2 == 0 or piece == "%":
            if index % 2 == 0 and "%" in piece:
                return None
            parts.append(piece)
            continue
        if not values or isinstance(value := values.pop(0), ast.Starred):
            return None
        if piece in "sr":
            parts.append(_as_str(value, facts) if piece == "s" else _field(value, "r"))
        elif facts.has_oracle or facts.type_of(value) in ((int,) if piece[-1] == "d" else (int, float)):
            parts.append(_field(value, None, piece.removesuffix("d")))
        else:
            return None
    return None if values else parts


def read_parts(node: ast.expr, facts: Facts) -> Parts | None:
    """None unless the node surely makes a string."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(values):
            return [v if isinstance(v, ast.FormattedValue) else str(getattr(v, "value", "")) for v in values]
        case ast.BinOp(left, ast.Add(), right):
            head, tail = read_parts(left, facts), read_parts(right, facts)
            return None if head is None or tail is None else head + tail
        case ast.Call(function, [value], []) if facts.is_builtin(function, "str"):
            return None if isinstance(value, ast.Starred) else [_as_str(value, facts)]
        case ast.Call(ast.Attribute(ast.Constant(str(template)), "format")):
            parts = _read_format(template, node, facts)
            if parts is not None and formats_in_any_order(parts, facts):
                return parts
        case ast.BinOp(ast.Constant(str(template)), ast.Mod(), operand):
            parts = _read_percent(template, operand, facts)
            if parts is not None and formats_in_any_order(parts, facts):
                return parts
    return [_field(node)] if facts.type_of(node) is str else None


def guessed_parts(node: ast.expr, facts: Facts) -> Parts:
    """For a trick: whatever is added to text is taken for text."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and _is_text(node):
        return tidied(guessed_parts(node.left, facts) + guessed_parts(node.right, facts), facts)
    return read_parts(node, facts) or [_field(node)]


def formats_in_any_order(parts: Parts, facts: Facts) -> bool:
    """An f-string formats each value at once, where other ways evaluate all the values first."""
    values = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
    specs = [part.format_spec for part in parts if isinstance(part, ast.FormattedValue)]
    is_settled = (
        all(map(facts.is_immutable, values[:-1])) and not any(specs[:-1]) and not facts.catches_errors
    )
    return (
        facts.has_oracle
        or is_settled
        or (all(map(facts.is_pure, values[1:])) and not facts.has_hooks and not facts.catches_errors)
        or len(values) < 2
    )


def tidied(parts: Parts, facts: Facts) -> Parts:
    """With nested strings spliced in, and neighbouring texts joined."""
    result: Parts = []
    for part in parts:
        pieces = [part]
        match part:
            case ast.FormattedValue(ast.Constant(int() | str() as constant), -1, None):
                pieces = [str(constant)]
            case ast.FormattedValue(value, -1, None):
                pieces = read_parts(value, facts) or pieces
        for piece in filter(None, pieces):
            if isinstance(piece, str) and result and isinstance(result[-1], str):
                result[-1] += piece
            else:
                result.append(piece)
    return result


def write_fstring(parts: Parts) -> ast.expr:
    if all(isinstance(part, str) for part in parts):
        return ast.Constant("".join(map(str, parts)))
    return ast.JoinedStr([ast.Constant(part) if isinstance(part, str) else part for part in parts])


def written_loosely(parts: Parts, facts: Facts) -> ast.expr:
    """For a trick: a lone value stands for its own text."""
    match parts := tidied(parts, facts):
        case [ast.FormattedValue(value, _, None)]:
            return value
    return write_fstring(parts)


def _percent_code(field: ast.FormattedValue, facts: Facts) -> str | None:
    match field:
        case ast.FormattedValue(value, -1, None):
            return "s" if str_is_format(value, facts) else None
        case ast.FormattedValue(_, conversion, None):
            return chr(conversion)
        case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant(str(spec))])):
            kind = facts.type_of(value) or (int if facts.has_oracle else None)
            spec = spec.removeprefix(">") if kind is int else spec
            spec += "d" if kind is int and spec.isdigit() else ""
            if _SHARED_SPECS[int].fullmatch(spec) and kind is int:
                return spec
            if _SHARED_SPECS[float].fullmatch(spec) and kind in NUMBERS:
                return spec
    return None


def _write_percent(parts: Parts, facts: Facts) -> Iterator[ast.expr]:
    fields = [part for part in parts if isinstance(part, ast.FormattedValue)]
    codes = {field: _percent_code(field, facts) for field in fields}
    if not fields or None in codes.values() or not formats_in_any_order(parts, facts):
        return
    template = "".join(p.replace("%", "%%") if isinstance(p, str) else f"%{codes[p]}" for p in parts)
    values = [field.value for field in fields]
    is_bare = len(values) == 1 and (facts.has_oracle or facts.type_of(values[0]) in (*NUMBERS, str, list))
    is_bare |= len(values) == 1 and template.count("%") == 1 and codes[fields[0]] not in ("s", "r", "a")
    yield ast.BinOp(
        ast.Constant(template), ast.Mod(), values[0] if is_bare else ast.Tuple(values, ast.Load())
    )


def is_bare_field(part: str | ast.FormattedValue) -> bool:
    return isinstance(part, ast.FormattedValue) and part.conversion < 0 and not part.format_spec


def _write_sum(parts: Parts, facts: Facts) -> Iterator[ast.expr]:
    terms = [ast.Constant(part) if isinstance(part, str) else part.value for part in parts]
    fields = (part for part in parts if isinstance(part, ast.FormattedValue))
    if terms and all(is_bare_field(field) and facts.type_of(field.value) is str for field in fields):
        total = terms[0]
        for term in terms[1:]:
            total = ast.BinOp(total, ast.Add(), term)
        yield total


@example('"{}:{}".format(a,b)', 'f"{a}:{b}"')
@rewrite(on=(ast.BinOp, ast.Call, ast.JoinedStr), safe=True)
def shortest_formatting(node: ast.BinOp | ast.Call | ast.JoinedStr, facts: Facts) -> Proposals:
    """Use the shortest way to format."""
    parts = None if facts.is_fixed_syntax(node) else read_parts(node, facts)
    if parts is None or any(isinstance(part, ast.FormattedValue) and part.value is node for part in parts):
        return
    parts = tidied(parts, facts)
    if facts.version >= (3, 6):
        yield write_fstring(parts)
    yield from _write_percent(parts, facts)
    yield from _write_sum(parts, facts)


@example('f"{len(a):>3d}"', 'f"{len(a):3}"')
@rewrite(on=ast.FormattedValue, safe=True)
def shorten_format_spec(node: ast.FormattedValue, facts: Facts) -> Proposals:
    """Drop the defaults from a format specification."""
    match node:
        case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant(str(spec))])):
            default = {int: r">?([1-9]\d*|)d?|(0\d+)d", str: r"<?([1-9]\d*|)s?"}.get(
                facts.type_of(value) or object
            )
            if default and (found := re.fullmatch(default, spec)):
                yield _field(value, None, "".join(found.groups("")))


rule(
    "Pad with a `%` format",
    ("str(A).rjust(N)", "'%*d' % (N, A)"), ("str(A).zfill(N)", "'%0*d' % (N, A)"),
    ("' ' * (A < 10) + str(A)", "'%2d' % A"), ("(A < 10) * ' ' + str(A)", "'%2d' % A"),
    ("''.join(F % X for X in L)", "F * len(L) % (*L,)", "F * len(L) % L"),
)  # fmt: skip


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, ast.JoinedStr) or t.string(node) is not None or t.callee(node) == "str"


@example("f'{a:02}:{b}'", "'%02d:%s'%(a,b)")
@rewrite(on=(ast.JoinedStr, ast.BinOp))
def other_formatting(node: ast.JoinedStr | ast.BinOp, facts: Facts) -> Proposals:
    """Build a string with `%`, an f-string or `+`."""
    if _is_text(node) and not facts.is_fixed_syntax(node) and len(parts := guessed_parts(node, facts)) > 1:
        yield from _write_percent(parts, facts)
        if facts.version >= (3, 6):
            yield write_fstring(parts)
        for cut in (1, len(parts) - 1):
            yield ast.BinOp(
                written_loosely(parts[:cut], facts), ast.Add(), written_loosely(parts[cut:], facts)
            )


@example("[f'{n} |',' %s |'%n][n<10]", "'%2d |'%n")
@example("f'{a} cat' if c else f'{a} dog'", "'%s %s'%(a,['dog','cat'][c])")
@rewrite(on=CHOICES)
def choice_of_text(node: ast.expr, facts: Facts) -> Proposals:
    """Write once what two strings share, and pad with a width in place of a choice."""
    choice = as_conditional(node)
    if not choice or not (_is_text(choice.body) or _is_text(choice.orelse)):
        return
    sides = [_letters(guessed_parts(side, facts)) for side in (choice.body, choice.orelse)]
    for side in sides:
        for index in [i for i, piece in enumerate(side) if not isinstance(piece, str)][:1]:
            start = index
            while start and side[start - 1] in (" ", "0"):
                start -= 1
            spec = f"{('0' if side[start] == '0' else '')}{index - start + 1}d"
            padded = t.changed(side[index], format_spec=ast.JoinedStr([ast.Constant(spec)]))  # type: ignore[type-var]
            if start < index:
                yield from _write_percent([*side[:start], padded, *side[index + 1 :]], facts)
    shared: list[Parts] = [[], []]
    for end in (0, -1):
        while all(sides) and t.same(sides[0][end], sides[1][end]):
            shared[end].append(sides[0].pop(end))
            sides[1].pop(end)
    if any(shared):
        yes, no = (written_loosely(side, facts) for side in sides)
        for form in ("[N, Y][C]", "Y if C else N", "Y * C", "N * (not C)"):
            middle = ast.FormattedValue(t.expression(form, C=choice.test, Y=yes, N=no), -1, None)
            yield written_loosely([*shared[0], middle, *shared[1][::-1]], facts)
            yield from _write_percent([*shared[0], middle, *shared[1][::-1]], facts)


def _letters(pieces: Parts) -> Parts:
    return [part for piece in pieces for part in (list(piece) if isinstance(piece, str) else [piece])]
