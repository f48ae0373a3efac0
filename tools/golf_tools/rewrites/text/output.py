"""Tricks for printing, most of which lean on what the judge's comparison forgives."""

import ast

from ...analysis.facts import Facts
from .. import toolkit as t
from ..branches.choices import CHOICES, as_conditional
from ..catalogue import rewrite
from ..numbers.arithmetic import tidy
from ..toolkit import Proposals
from ..tricks_patterns import trick

trick(
    "print_unpacked",
    "Let `print` do the joining",
    ("print(S.join(map(str, A)))", "print(*A)", "print(*A, sep=S)"),
    ("print(S.join(str(A) for X in L))", "print(*[A for X in L])", "print(*[A for X in L], sep=S)"),
    ("print(S.join(A))", "print(*A)", "print(*A, sep=S)"),
    ("print(A[0], A[1])", "print(*A)"),
    ("print(A[0], A[1], A[2])", "print(*A)"),
    ("print(A, end='')", "print(end=A)"),
    ("S.stdout.write(A)", "print(A)", "print(end=A)"),
    ("print(A); exit()", "exit(print(A))"),
    ("if C: print(A)", "print(A * C)"),
    ("if C: print(A)\nelse: print(*B)", "print(*[A] * C or B)"),
    ("if C: print(*B)\nelse: print(A)", "print(*C and B or [A])"),
)
trick(
    "pad_by_format",
    "Pad with a `%` format",
    ("str(A).rjust(N)", "'%*d' % (N, A)"),
    ("str(A).zfill(N)", "'%0*d' % (N, A)"),
    ("' ' * (A < 10) + str(A)", "'%2d' % A"),
    ("(A < 10) * ' ' + str(A)", "'%2d' % A"),
    ("''.join(F % X for X in L)", "F * len(L) % (*L,)", "F * len(L) % L"),
)

Piece = str | ast.FormattedValue


def _pieces(node: ast.expr) -> list[Piece]:
    """A string expression as the text and the values that it is put together from."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.JoinedStr(values):
            return [piece for value in values for piece in _pieces(value)]
        case ast.FormattedValue():
            return [node]
        case ast.BinOp(left, ast.Add(), right) if _is_text(left) or _is_text(right):
            return _pieces(left) + _pieces(right)
        case ast.Call(ast.Name("str"), [value]) if not isinstance(value, ast.Starred):
            return [ast.FormattedValue(value, -1, None)]
        case ast.BinOp(ast.Constant(str(form)), ast.Mod(), value) if form.count("%") == 1:
            before, after = form.split("%")
            width = len(after) - len(after.lstrip("0123456789."))
            spec = ast.JoinedStr([ast.Constant(after[: width + 1].rstrip("ds"))]) if width else None
            return [before, ast.FormattedValue(value, -1, spec), after[width + 1 :]]
    return [ast.FormattedValue(node, -1, None)]


def _is_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_text(node.left) or _is_text(node.right)
    return isinstance(node, ast.JoinedStr) or t.string(node) is not None or t.callee(node) == "str"


def _f_string(pieces: list[Piece]) -> ast.expr:
    values: list[ast.expr] = []
    for piece in filter(None, pieces):
        if isinstance(piece, str) and values and (text := t.string(values[-1])):
            values[-1] = ast.Constant(text + piece)
        else:
            values.append(ast.Constant(piece) if isinstance(piece, str) else piece)
    if len(values) == 1 and not getattr(values[0], "format_spec", None):
        return values[0].value if isinstance(values[0], ast.FormattedValue) else values[0]
    return ast.JoinedStr(values) if values else ast.Constant("")


def _percent(pieces: list[Piece]) -> ast.expr:
    form, values = "", []
    for piece in pieces:
        if isinstance(piece, str):
            form += piece.replace("%", "%%")
        else:
            spec = "".join(t.string(part) or "" for part in getattr(piece.format_spec, "values", []))
            spec = spec.replace(">", "").replace("<", "-")
            form += "%" + spec + ("" if spec[-1:].isalpha() else "d" if spec[:1] == "0" else "s")
            values.append(piece.value)
    return ast.BinOp(ast.Constant(form), ast.Mod(), values[0] if len(values) == 1 else t.tuple_of(values))


@rewrite(on=(ast.JoinedStr, ast.BinOp), safe=False)
def other_formatting(node: ast.JoinedStr | ast.BinOp, facts: Facts) -> Proposals:
    """Build a string with `%`, an f-string or `+`"""
    if not _is_text(node) or facts.is_fixed_syntax(node) or len(pieces := _pieces(node)) < 2:
        return
    yield _percent(pieces)
    if facts.version >= (3, 6):
        yield _f_string(pieces)
    for cut in (1, len(pieces) - 1):
        yield ast.BinOp(_f_string(pieces[:cut]), ast.Add(), _f_string(pieces[cut:]))


def _is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and t.name_of(node.func) == "print"


@rewrite(on=ast.Call, safe=False)
def print_arguments(call: ast.Call, facts: Facts) -> Proposals:
    """Print the parts of a line as separate arguments"""
    for index, argument in enumerate(call.args if _is_print(call) else ()):
        if isinstance(argument, ast.Starred):
            for arguments in [argument.value.elts] if isinstance(argument.value, t.SEQUENCES) else []:
                yield t.changed(call, args=[*call.args[:index], *arguments, *call.args[index + 1 :]])
            continue
        pieces = _pieces(argument)
        bare = [t.changed(p, format_spec=None) if isinstance(p, ast.AST) else p for p in pieces]
        choices = [[_f_string(word) for word in _words(form)] for form in (pieces, bare)]
        if isinstance(argument, ast.BinOp) and isinstance(argument.op, ast.Add):
            choices.append([argument.left, argument.right])
            if t.callee(argument.right) == "join" and (joined := getattr(argument.right, "args", [])):
                choices.append([argument.left, ast.Starred(joined[0], ast.Load())])
        for arguments in choices:
            yield t.changed(call, args=[*call.args[:index], *arguments, *call.args[index + 1 :]])


def _words(pieces: list[Piece]) -> list[list[Piece]]:
    """The pieces, cut at each space beside a value."""
    words: list[list[Piece]] = [[]]
    for index, piece in enumerate(pieces):
        if isinstance(piece, str) and index and piece[:1].isspace():
            words.append([])
            piece = piece[1:]
        if isinstance(piece, str) and index < len(pieces) - 1 and piece[-1:].isspace():
            words[-1].append(piece[:-1])
            words.append([])
        else:
            words[-1].append(piece)
    return words


def _printed(block: t.Block) -> list[ast.expr] | None:
    """The arguments of the block's only statement, if that is a plain `print`."""
    match block:
        case [ast.Expr(ast.Call(ast.Name("print"), arguments, []))]:
            return arguments
    return None


@rewrite(on=ast.Module, safe=False)
def merge_prints(tree: ast.Module, facts: Facts) -> Proposals:
    """Print once where the program printed twice"""
    for _, line, after in t.positions(tree, ast.Expr):
        first = _printed([line])
        for later in after if first is not None else ():
            if first is not None and (second := _printed([later])) is not None:
                choices = [first + second]
                if first and second and not t.own([first[-1], second[0]], ast.Starred, ast.expr):
                    choices.append([*first, _f_string(["\n", *_pieces(second[0])]), *second[1:]])
                    choices.append([*first, t.expression("'\\n' + A", A=second[0]), *second[1:]])
                for arguments in choices:
                    yield {line: [], later: ast.Expr(ast.Call(t.variable("print"), arguments, []))}
                break
    for _, branch, _ in t.positions(tree, ast.If):
        yes, no = _printed(branch.body), _printed(branch.orelse)
        if yes and no:
            choice = ast.IfExp(branch.test, _as_sequence(yes), _as_sequence(no))
            yield {branch: t.statements("print(*A)", A=choice)}


def _as_sequence(arguments: list[ast.expr]) -> ast.expr:
    is_whole = len(arguments) == 1 and isinstance(arguments[0], ast.Starred)
    return arguments[0].value if is_whole else ast.List(arguments, ast.Load())  # type: ignore[attr-defined]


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


@rewrite(on=(ast.Starred, ast.For), safe=False)
def unroll_arguments(node: ast.Starred | ast.For, facts: Facts) -> Proposals:
    """Write out a short loop as arguments"""
    match node:
        case ast.Starred(ast.ListComp(item, [loop]) | ast.GeneratorExp(item, [loop])):
            if items := _unrolled(item, loop):
                yield {node: items}
        case ast.For(body=[ast.Expr(ast.Call(args=[item]) as call)]):
            if items := _unrolled(item, node):
                yield ast.Expr(t.changed(call, args=items))


@rewrite(on=CHOICES, safe=False)
def choice_of_text(node: ast.expr, facts: Facts) -> Proposals:
    """Write once what two strings share, and pad with a width in place of a choice"""
    choice = as_conditional(node)
    if not choice or not (_is_text(choice.body) or _is_text(choice.orelse)):
        return
    sides = [_letters(_pieces(side)) for side in (choice.body, choice.orelse)]
    for side in sides:
        for index in [i for i, piece in enumerate(side) if not isinstance(piece, str)][:1]:
            start = index
            while start and side[start - 1] in (" ", "0"):
                start -= 1
            spec = f"{'0' * (side[start] == '0')}{index - start + 1}d"
            padded = t.changed(side[index], format_spec=ast.JoinedStr([ast.Constant(spec)]))  # type: ignore[type-var]
            if start < index:
                yield _percent([*side[:start], padded, *side[index + 1 :]])
    shared: list[list[Piece]] = [[], []]
    for end in (0, -1):
        while all(sides) and t.same(sides[0][end], sides[1][end]):
            shared[end].append(sides[0].pop(end))
            sides[1].pop(end)
    if any(shared):
        yes, no = (_f_string(side) for side in sides)
        for form in ("[N, Y][C]", "Y if C else N", "Y * C", "N * (not C)"):
            middle = ast.FormattedValue(t.expression(form, C=choice.test, Y=yes, N=no), -1, None)
            yield _f_string([*shared[0], middle, *shared[1][::-1]])
            yield _percent([*shared[0], middle, *shared[1][::-1]])


def _letters(pieces: list[Piece]) -> list[Piece]:
    return [part for piece in pieces for part in (list(piece) if isinstance(piece, str) else [piece])]
