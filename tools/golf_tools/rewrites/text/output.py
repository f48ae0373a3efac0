"""Shorter printing, much of which leans on what the judge's comparison forgives."""

import ast
from collections.abc import Iterator

from ...analysis.facts import Facts
from ...analysis.kinds import NUMBERS
from ...syntax.trees import changed, same
from .. import toolkit as t
from ..patterns import Match
from ..rewrite import Proposals, example, rewrite, rule
from ..sums import tidy
from . import formatting
from .formatting import Parts, guessed_parts, write_fstring

rule(
    "Let `print` do the joining",
    ("print(S.join(map(str, A)))", "print(*A)", "print(*A, sep=S)"),
    ("print(S.join(str(A) for X in L))", "print(*[A for X in L])", "print(*[A for X in L], sep=S)"),
    ("print(S.join(A))", "print(*A)", "print(*A, sep=S)"), ("print(A[0], A[1])", "print(*A)"),
    ("print(A[0], A[1], A[2])", "print(*A)"), ("print(A, end='')", "print(end=A)"),
    ("S.stdout.write(A)", "print(A)", "print(end=A)"), ("print(A); exit()", "exit(print(A))"),
    ("if C: print(A)", "print(A * C)"), ("if C: print(A)\nelse: print(*B)", "print(*[A] * C or B)"),
    ("if C: print(*B)\nelse: print(A)", "print(*C and B or [A])"),
    ("print(A + ''.join(B))", "print(A, *B)"), ("print(STR % A)", "print(*A)"),
    ("S = A\n[S := S + B for X in L]\nprint(S)", "print(A, *[B for X in L])"),
)  # fmt: skip


@example("print(f'{x:.9f} {y:.9f}')", "print(x,y)")
@rewrite(on=ast.Call)
def print_arguments(call: ast.Call, facts: Facts) -> Proposals:
    """Print the parts of a line as separate arguments."""
    for index, argument in enumerate(call.args if t.name_of(call.func) == "print" else ()):
        if isinstance(argument, ast.Starred):
            if isinstance(argument.value, t.SEQUENCES):
                yield t.changed(
                    call, args=[*call.args[:index], *argument.value.elts, *call.args[index + 1 :]]
                )
            continue
        pieces = guessed_parts(argument, facts)
        bare = [t.changed(p, format_spec=None) if isinstance(p, ast.AST) else p for p in pieces]
        choices = [_arguments(form, facts) for form in (pieces, bare)]
        if isinstance(argument, ast.BinOp) and isinstance(argument.op, ast.Add):
            choices.append([argument.left, argument.right])
            if t.callee(argument.right) == "join" and (joined := getattr(argument.right, "args", [])):
                choices.append([argument.left, ast.Starred(joined[0], ast.Load())])
        for arguments in choices:
            yield t.changed(call, args=[*call.args[:index], *arguments, *call.args[index + 1 :]])


rule(
    "Print once where the program printed twice",
    ("print(AS)\nBS\nprint(CS)", "BS\nprint(AS, CS)"),
    ("print(AS)\nBS\nprint(C, DS)", "BS\nprint(AS, '\\n' + C, DS)"),
    ("print(A)\nBS\nprint(C)", "BS\nprint(f'{A}\\n{C}')"),
    ("if C: print(AS)\nelse: print(BS)", "print(*([AS] if C else [BS]))"),
)  # fmt: skip


def _unrolled(item: ast.expr, loop: ast.For | ast.comprehension) -> list[ast.expr]:
    """The item for each turn of a short loop; nothing if the loop is long or its turns are unknown."""
    values = getattr(loop.iter, "elts", [])
    start, stop, step = map(t.integer, t.range_of(loop.iter) or [loop.iter] * 3)
    if start is not None and stop is not None and step:
        values = list(map(t.number, range(start, stop, step)[:5]))
    items = [tidy(t.substitute(item, {t.name_of(loop.target): value})) for value in values]
    from_start = [t.transform(item, _without_zero_bound) for item in items]
    return from_start if len(items) < 5 else []


def _without_zero_bound(node: ast.AST) -> ast.AST | None:
    return t.changed(node, lower=None) if isinstance(node, ast.Slice) and t.integer(node.lower) == 0 else None


@example("for i in range(2):print(b[3*i:3*i+3])", "print(b[:3],b[3:6])")
@example("print(*[a[i+1]for i in range(2)])", "print(a[1],a[2])")
@rewrite(on=(ast.Starred, ast.For))
def unroll_arguments(node: ast.Starred | ast.For, facts: Facts) -> Proposals:
    """Write out a short loop as arguments."""
    match node:
        case ast.Starred(ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop])):
            if items := _unrolled(item, loop):
                yield {node: items}
        case ast.For(body=[ast.Expr(ast.Call(args=[item]) as call)]):
            if items := _unrolled(item, node):
                yield ast.Expr(t.changed(call, args=items))


def _arguments(parts: Parts, facts: Facts) -> list[ast.expr]:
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
        if ends_word:
            groups.append([])
    words: list[ast.expr] = []
    for group in groups:
        match group:
            case [ast.FormattedValue(value) as only] if formatting.is_bare_field(
                only
            ) and formatting.str_is_format(value, facts):
                words.append(value)
            case _:
                words.append(write_fstring(group))
    return words


@example('print(" ".join(map(str,a)))', "print(*a)")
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
    if facts.has_hooks or facts.catches_errors:
        return  # `print` writes each value before it converts the next
    match text:
        case ast.Call(ast.Attribute(ast.Constant(str(separator)), "join"), [items], []):
            if not isinstance(items, ast.Starred):
                extra = [] if separator == " " else [ast.keyword("sep", ast.Constant(separator))]
                for values in _unconverted(items, facts):
                    yield changed(
                        node, args=[ast.Starred(values, ast.Load())], keywords=extra + node.keywords
                    )
    parts = formatting.read_parts(text, facts)
    if parts and formatting.formats_in_any_order(parts := formatting.tidied(parts, facts), facts):
        yield changed(node, args=_arguments(parts, facts))


def _unconverted(items: ast.expr, facts: Facts) -> Iterator[ast.expr]:
    match items:
        case ast.Call(function, [converter, values], []) if facts.is_builtin(function, "map"):
            if facts.is_builtin(converter, "str") and (facts.has_oracle or _is_settled(values, facts)):
                yield values
        case ast.GeneratorExp(ast.Call(function, [value], [])) | ast.ListComp(
            ast.Call(function, [value], [])
        ):
            if facts.is_builtin(function, "str") and (
                facts.has_oracle or facts.is_immutable(value) or facts.is_pure(items)
            ):
                yield changed(items, elt=value)
    # Joining anything but strings is an error, which must stay one.
    if facts.has_oracle or facts.item_type_of(items) is str:
        yield items


def _is_settled(values: ast.expr, facts: Facts) -> bool:
    """No item can change while later ones are made, as a row that a generator yields again would."""
    return (
        facts.is_reiterable(values)
        or facts.item_type_of(values) in (*NUMBERS, str)
        or _is_stored(values, facts)
    )


def _is_stored(values: ast.expr, facts: Facts) -> bool:
    """The program makes no iterator that runs code of its own, or that yields one object again."""
    has_lazy_code = facts.of_type((ast.Yield, ast.YieldFrom, ast.GeneratorExp))
    converters = (
        call.args[0] for call in facts.of_type(ast.Call) if facts.is_builtin(call.func, "map") and call.args
    )
    has_only_plain_maps = all(facts.is_builtin(each, "int", "str", "float", "abs") for each in converters)
    is_aliased = not all(map(facts.is_called, facts.lookup("map", values).reads))
    return has_only_plain_maps and not (
        has_lazy_code or is_aliased or facts.mentions("itertools", "iter", "filter")
    )


def _writes_text(match: Match, facts: Facts) -> bool:
    is_a_line = isinstance(facts.parents[match.node], ast.Expr)
    is_text = facts.has_oracle or facts.type_of(match.node.args[0]) is str
    return facts.origin(match["F"]) == "sys.stdout.write" and is_a_line and is_text and not facts.is_open


rule(
    "Write `sys.stdout.write` as `print`",
    ("F(A + '\\n')", "print(A)"), ("F(A)", "print(end=A)"),
    when=_writes_text, safe=True,
)  # fmt: skip
