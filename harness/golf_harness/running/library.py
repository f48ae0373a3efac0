"""What the standard library has gained and lost, for when the wanted Python is not there to ask.

It lists what golfers reach for, and goes by names alone.
"""

import ast
from collections.abc import Iterator

from .interpreters import Interpreter, Version, dotted
from .syntax import parse_quietly

# `module`, `module.member`, `.method` and `function(keyword)`, by the version that brought them.
_GAINED = {
    (3, 3): "ipaddress lzma math.log2 collections.ChainMap .casefold print(flush) split(sep) split(maxsplit)"
    " accumulate(func) time.perf_counter textwrap.indent",
    (
        3,
        4,
    ): "enum pathlib statistics asyncio .fullmatch re.fullmatch min(default) max(default) textwrap.shorten",
    (3, 5): "typing math.gcd math.inf math.nan math.isclose",
    (3, 6): "secrets math.tau random.choices",
    (3, 7): "dataclasses math.remainder .isascii .fromisoformat",
    (3, 8): "math.comb math.perm math.prod math.isqrt math.dist statistics.fmean statistics.multimode"
    " .fromisocalendar accumulate(initial) sum(start) functools.cached_property",
    (3, 9): "graphlib zoneinfo math.lcm math.nextafter functools.cache .removeprefix .removesuffix",
    (3, 10): "itertools.pairwise .bit_count zip(strict) bisect(key) bisect_left(key) insort(key)",
    (3, 11): "tomllib math.cbrt math.exp2 operator.call",
    (3, 12): "itertools.batched math.sumprod",
    (3, 13): "math.fma copy.replace replace(count)",
    (3, 14): "compression annotationlib map(strict) .from_number",
}
_LOST = {
    (3, 12): "asynchat asyncore distutils imp smtpd",
    (3, 13): "aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nis nntplib pipes sndhdr spwd sunau"
    " telnetlib uu xdrlib",
}


def _mentions(tree: ast.Module) -> Iterator[str]:
    nodes = list(ast.walk(tree))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    modules = {
        alias.asname or alias.name: alias.name
        for node in nodes
        if isinstance(node, ast.Import)
        for alias in node.names
    }
    starred = [node.module for node in imports if node.names[0].name == "*"]
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    yield from modules.values()
    for node in nodes:
        match node:
            case ast.ImportFrom(str(module), aliases):
                yield from (module, *(f"{module}.{alias.name}" for alias in aliases))
            case ast.Name(name) if name not in own:
                yield from (f"{module}.{name}" for module in starred)
            case ast.Attribute(owner, name) if name not in own:
                yield f"{modules.get(getattr(owner, 'id', ''), '')}.{name}"
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), _, keywords) if name not in own:
                yield from (f"{name}({keyword.arg})" for keyword in keywords)


def library_error(source: bytes, python: Interpreter) -> str | None:
    """What a stand-in has, and the Python that it stands in for does not."""
    wanted: Version = python.language
    gained = {name for version, names in _GAINED.items() if version > wanted for name in names.split()}
    lost = {name for version, names in _LOST.items() if version <= wanted for name in names.split()}
    try:
        absent = (gained | lost).intersection(_mentions(parse_quietly(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None  # the run itself will tell
    return f"Python {dotted(wanted)} has no {min(absent)}" if absent else None
