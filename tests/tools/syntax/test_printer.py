"""The printer's text is short, and reads back as the tree that it was given."""

import ast
import dataclasses
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from golf_harness.running.interpreters import running_python
from golf_harness.running.syntax import parse_quietly
from golf_tools.minify import minify
from golf_tools.syntax.literals import UnprintableError
from golf_tools.syntax.parsing import reads_back
from golf_tools.syntax.printer import to_source
from random_programs import behaviour

SHORTEST = [
    "1if a else 2", "0 or 1or a", "3in a", "[0xfffffffffffffff for a in b]", "1 .real", "1..real",
    "a if b else.5",
    "a-(b-c)", "(-a)**-b", "(a<b)<c", "(a if b else c)if d else lambda:e", "not(a or b)", "f(a for a in b)",
    "f((a for a in b),c)", "f(a:=1)", "a[b:=1]", "a=*b,", "a[1:,::2]", "for a,in*b,c:0", "(a:=1,b:=2)",
    "1e9,.1,1e-9,10.,2j", "'\"',\"\\d\",r\"\\n\\t\"", '"""\n\n\n\n\n"""',
    'f"{a=}{b!r:>{c}}{ {1}}{(lambda:0)}"',
    "from.a import*", "if a:b;c\nelif d:\n if e:f\nelse:g", "try:a\nexcept(b,c)as d:e\nfinally:f",
    "async def f(a,/,b=1,*,c):await(yield)", "match a:\n case 1|2,*b if c:0\n case{1:d,**e}:0",
]  # fmt: skip


@pytest.mark.parametrize("source", SHORTEST)
def test_shortest_text_is_kept(source):
    assert to_source(parse_quietly(source), (3, 11)) == source


@pytest.mark.parametrize(
    ("source", "version", "expected"),
    [
        ("def f():return*a,b", (3, 7), "def f():return(*a,b)"),
        ("a+=*b,", (3, 8), "a+=(*b,)"),
        ("a[b:=1]", (3, 9), "a[(b:=1)]"),
        ("a[*b]", (3, 10), "a[(*b,)]"),
        ('f"{a=}"', (3, 7), 'f"a={a!r}"'),
    ],
)
def test_older_targets_get_their_brackets(source, version, expected):
    assert to_source(parse_quietly(source), version) == expected


def test_a_backslash_in_a_field_is_unprintable_before_3_12():
    tree = ast.parse('f"{a}"')
    tree.body[0].value.values[0].value = ast.Constant("\r")
    with pytest.raises(UnprintableError):
        to_source(tree, (3, 11))


AWKWARD_TEXT = st.text("\\'\"\n\r\0{}n01Né\ud800 ", max_size=8)


@seed(4)
@settings(max_examples=300, deadline=None, database=None)
@given(AWKWARD_TEXT | st.text() | st.binary() | st.integers(0) | st.floats(0).map(abs), AWKWARD_TEXT)
def test_literals_read_back(value, text):
    field = ast.FormattedValue(ast.Name("a", ast.Load()), -1, None)
    formatted = ast.JoinedStr([ast.Constant(text), field, ast.Constant(text)])
    tree = ast.Module([ast.Expr(ast.Constant(value)), ast.Expr(formatted)], [])
    assert reads_back(to_source(tree, (3, 11)).encode(), tree)


@pytest.mark.parametrize("module", [dataclasses, textwrap], ids=lambda module: module.__name__)
def test_library_modules_read_back(module):
    tree = ast.parse(Path(module.__file__).read_bytes())
    assert reads_back(to_source(tree, (3, 99)).encode(), tree)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="golf runs on a Python before 3.14")
@pytest.mark.parametrize(
    "source", ['t"{a + b!r:>{c}}{d=}"', "try:a\nexcept b,c:d", "try:a\nexcept(b,c)as d:e", 'f"{a["b"]}"']
)
def test_the_syntax_of_3_14(source):
    assert to_source(parse_quietly(source), (3, 14)) == source


@pytest.mark.skipif(sys.version_info < (3, 14), reason="golf runs on a Python before 3.14")
def test_the_fields_of_a_t_string_stay_as_they_are():
    source = "name = 2\nfor part in t'{name * 1}{len(\"ab\")}':\n    print(part.expression, part.value)"
    assert behaviour(minify(source.encode(), running_python()).source) == behaviour(source)
