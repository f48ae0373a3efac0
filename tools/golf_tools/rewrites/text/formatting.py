"""Safe rewrites between the ways to build and print a string.

Each way is read into the parts of an f-string, and every other way is written from those.
"""

import ast
import re
import string
from collections.abc import Iterator

from ...analysis.facts import Facts
from ...analysis.kinds import NUMBERS
from ...syntax.trees import changed, load, same
from ..catalogue import Proposals, rewrite

Parts = list[str | ast.FormattedValue]
_PLAIN = (*NUMBERS, str, list, tuple, dict, set)
"""`format` and `str` agree on these."""
_PERCENT_FIELD = re.compile(r"%(%|[sr]|\d*d|\d*\.\d+f)")
_SHARED_SPECS = {int: re.compile(r"\d*[dxXo]"), float: re.compile(r"\d*\.\d+f")}


def _field(value: ast.expr, conversion: str | None = None, spec: str | None = None) -> ast.FormattedValue:
    format_spec = ast.JoinedStr([ast.Constant(spec)]) if spec else None
    return ast.FormattedValue(value, ord(conversion) if conversion else -1, format_spec)


def _str_is_format(value: ast.expr, facts: Facts) -> bool:
    differs = facts.mentions("__format__", "enum", "numpy", "decimal") or facts.is_dynamic
    return facts.bold or facts.type_of(value) in _PLAIN or not differs


def _as_str(value: ast.expr, facts: Facts) -> ast.FormattedValue:
    return _field(value, None if _str_is_format(value, facts) else "s")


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
    if not isinstance(operand, ast.Tuple) and facts.type_of(operand) not in (*NUMBERS, str):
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
        elif facts.bold or facts.type_of(value) in ((int,) if piece[-1] == "d" else (int, float)):
            parts.append(_field(value, None, piece.removesuffix("d")))
        else:
            return None
    return None if values else parts


def _read(node: ast.expr, facts: Facts) -> Parts | None:
    """None unless the node surely makes a string."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(values):
            return [v if isinstance(v, ast.FormattedValue) else str(getattr(v, "value", "")) for v in values]
        case ast.BinOp(left, ast.Add(), right):
            head, tail = _read(left, facts), _read(right, facts)
            return None if head is None or tail is None else head + tail
        case ast.Call(function, [value], []) if facts.is_builtin(function, "str"):
            return None if isinstance(value, ast.Starred) else [_as_str(value, facts)]
        case ast.Call(ast.Attribute(ast.Constant(str(template)), "format")):
            parts = _read_format(template, node, facts)
            if parts is not None and _formats_in_any_order(parts, facts):
                return parts
        case ast.BinOp(ast.Constant(str(template)), ast.Mod(), operand):
            parts = _read_percent(template, operand, facts)
            if parts is not None and _formats_in_any_order(parts, facts):
                return parts
    return [_field(node)] if facts.type_of(node) is str else None


def _formats_in_any_order(parts: Parts, facts: Facts) -> bool:
    """An f-string formats each value at once, where other ways evaluate all the values first."""
    values = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
    is_settled = all(map(facts.is_immutable, values[:-1])) and not facts.catches_errors
    return (
        facts.bold
        or is_settled
        or (all(map(facts.is_pure, values[1:])) and not facts.has_hooks)
        or len(values) < 2
    )


def _tidied(parts: Parts, facts: Facts) -> Parts:
    """With nested strings spliced in, and neighbouring texts joined."""
    result: Parts = []
    for part in parts:
        pieces = [part]
        match part:
            case ast.FormattedValue(ast.Constant(int() | str() as constant), -1, None):
                pieces = [str(constant)]
            case ast.FormattedValue(value, -1, None):
                pieces = _read(value, facts) or pieces
        for piece in filter(None, pieces):
            if isinstance(piece, str) and result and isinstance(result[-1], str):
                result[-1] += piece
            else:
                result.append(piece)
    return result


def _write_fstring(parts: Parts) -> ast.expr:
    if all(isinstance(part, str) for part in parts):
        return ast.Constant("".join(map(str, parts)))
    return ast.JoinedStr([ast.Constant(part) if isinstance(part, str) else part for part in parts])


def _percent_code(field: ast.FormattedValue, facts: Facts) -> str | None:
    match field:
        case ast.FormattedValue(value, -1, None):
            return "s" if _str_is_format(value, facts) else None
        case ast.FormattedValue(_, conversion, None):
            return chr(conversion)
        case ast.FormattedValue(value, -1, ast.JoinedStr([ast.Constant(str(spec))])):
            kind = facts.type_of(value)
            spec += "d" * (kind is int and spec.isdigit())
            if _SHARED_SPECS[int].fullmatch(spec) and kind is int:
                return spec
            # These two format themselves exactly, but go through a float for `%`.
            is_real = kind in NUMBERS or not (
                facts.mentions("decimal", "fractions", "complex") or facts.has_hooks
            )
            is_real &= not any(isinstance(c.value, complex) for c in facts.of_type(ast.Constant))
            if _SHARED_SPECS[float].fullmatch(spec) and is_real and not facts.mentions("cmath"):
                return spec
    return None


def _write_percent(parts: Parts, facts: Facts) -> Iterator[ast.expr]:
    fields = [part for part in parts if isinstance(part, ast.FormattedValue)]
    codes = {field: _percent_code(field, facts) for field in fields}
    if not fields or None in codes.values() or not _formats_in_any_order(parts, facts):
        return
    template = "".join(p.replace("%", "%%") if isinstance(p, str) else f"%{codes[p]}" for p in parts)
    values = [field.value for field in fields]
    is_bare = len(values) == 1 and (facts.bold or facts.type_of(values[0]) in (*NUMBERS, str, list))
    is_bare |= len(values) == 1 and template.count("%") == 1 and codes[fields[0]] not in ("s", "r", "a")
    yield ast.BinOp(
        ast.Constant(template), ast.Mod(), values[0] if is_bare else ast.Tuple(values, ast.Load())
    )


def _is_bare_field(part: str | ast.FormattedValue) -> bool:
    return isinstance(part, ast.FormattedValue) and part.conversion < 0 and not part.format_spec


def _write_sum(parts: Parts, facts: Facts) -> Iterator[ast.expr]:
    terms = [ast.Constant(part) if isinstance(part, str) else part.value for part in parts]
    fields = (part for part in parts if isinstance(part, ast.FormattedValue))
    if terms and all(_is_bare_field(field) and facts.type_of(field.value) is str for field in fields):
        total = terms[0]
        for term in terms[1:]:
            total = ast.BinOp(total, ast.Add(), term)
        yield total


@rewrite(on=(ast.BinOp, ast.Call, ast.JoinedStr), safe=True)
def shortest_formatting(node: ast.BinOp | ast.Call | ast.JoinedStr, facts: Facts) -> Proposals:
    """Use the shortest way to format."""
    parts = None if facts.is_fixed_syntax(node) else _read(node, facts)
    if parts is None or any(isinstance(part, ast.FormattedValue) and part.value is node for part in parts):
        return
    parts = _tidied(parts, facts)
    if facts.version >= (3, 6):
        yield _write_fstring(parts)
    yield from _write_percent(parts, facts)
    yield from _write_sum(parts, facts)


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


def _words(parts: Parts, facts: Facts) -> list[ast.expr]:
    """Arguments that `print` joins into the same text."""
    groups: list[Parts] = [[]]
    for index, part in enumerate(parts):
        if not isinstance(part, str):
            groups[-1].append(part)
            continue
        if index and part.startswith(" "):
            groups.append([])
            part = part[1:]
        ends_word = part.endswith(" ") and index < len(parts) - 1
        groups[-1] += filter(None, [part[:-1] if ends_word else part])
        groups += [[]] if ends_word else []
    words: list[ast.expr] = []
    for group in groups:
        match group:
            case [ast.FormattedValue(value) as only] if _is_bare_field(only) and _str_is_format(value, facts):
                words.append(value)
            case _:
                words.append(_write_fstring(group))
    return words


@rewrite(on=ast.Call, safe=True, since=(3, 6))
def let_print_format(node: ast.Call, facts: Facts) -> Proposals:
    """Let `print` convert and join."""
    if not facts.is_builtin(node.func, "print"):
        return
    options = {option.arg: option.value for option in node.keywords}
    for name, default in (("sep", " "), ("end", "\n")):
        if same(options.get(name), ast.Constant(default)):
            yield changed(node, keywords=[option for option in node.keywords if option.arg != name])
    if (
        len(node.args) != 1
        or not options.keys() <= {"end"}
        or not all(map(facts.is_literal, options.values()))
    ):
        return
    text = node.args[0]
    if same(options.get("end"), ast.Constant("")) and facts.type_of(text) is str:
        yield changed(node, args=[], keywords=[ast.keyword("end", text)])
    is_redirected = any(
        n.attr == "stdout" and isinstance(n.ctx, ast.Store) for n in facts.of_type(ast.Attribute)
    )
    if (facts.has_hooks or is_redirected or facts.mentions("redirect_stdout")) and not facts.bold:
        return  # `print` writes each value before it converts the next
    match text:
        case ast.Call(ast.Attribute(ast.Constant(str(separator)), "join"), [items], []):
            if not isinstance(items, ast.Starred):
                extra = [] if separator == " " else [ast.keyword("sep", ast.Constant(separator))]
                for values in _unconverted(items, facts):
                    yield changed(
                        node, args=[ast.Starred(values, ast.Load())], keywords=extra + node.keywords
                    )
    parts = _read(text, facts)
    if parts and _formats_in_any_order(parts := _tidied(parts, facts), facts):
        yield changed(node, args=_words(parts, facts))


def _unconverted(items: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    match items:
        case ast.Call(function, [converter, values], []) if facts.is_builtin(function, "map"):
            if facts.is_builtin(converter, "str") and (facts.bold or _is_settled(values, facts)):
                yield values
        case ast.GeneratorExp(ast.Call(function, [value], [])) | ast.ListComp(
            ast.Call(function, [value], [])
        ):
            if facts.is_builtin(function, "str") and (facts.is_immutable(value) or facts.is_pure(items)):
                yield changed(items, elt=value)
    # Joining anything but strings is an error, which must stay one.
    if facts.bold or facts.item_type_of(items) is str:
        yield items


def _is_settled(values: ast.expr, facts: Facts) -> bool:
    """No item can change while later ones are made, as a row that a generator yields again would."""
    has_generators = facts.of_type((ast.Yield, ast.YieldFrom, ast.GeneratorExp, ast.Lambda))
    return facts.is_reiterable(values) or not (has_generators or facts.mentions("itertools"))


@rewrite(on=ast.Expr, safe=True)
def write_to_print(node: ast.Expr, facts: Facts) -> Proposals:
    """Write `sys.stdout.write` as `print`."""
    match node.value:
        case ast.Call(function, [text], []) if facts.origin(function) == "sys.stdout.write":
            if not facts.means_builtin("print", node) or not (facts.bold or facts.type_of(text) is str):
                return
            match text:
                case ast.BinOp(line, ast.Add(), ast.Constant("\n")):
                    yield ast.Expr(ast.Call(load("print"), [line], []))
            yield ast.Expr(ast.Call(load("print"), [], [ast.keyword("end", text)]))
