import ast
import json
import subprocess
import sys
import zlib
from codecs import BOM_UTF8
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from golf_harness import ProblemError
from golf_harness.problem.metric import BYTES, CHARS
from golf_harness.running.interpreters import running_python
from golf_harness.running.syntax import parse_quietly
from golf_tools.packing import names, recoding
from golf_tools.packing.hazards import obstacle
from golf_tools.packing.pack import pack
from golf_tools.packing.streams import cheapest_stream, cost
from golf_tools.packing.unwrapping import inside, unpack
from golf_tools.packing.wrappers import deflated, unicode_forms
from golf_tools.syntax.literals import literal

ROOT = Path(__file__).parents[3]
PYTHON = running_python()
PROGRAM = (ROOT / "benchmarks/corpus/roman/reference.py").read_bytes()
TRAPS = [json.loads(line) for line in (ROOT / "tests/traps/minify.jsonl").read_text().splitlines()]
TRAPS += map(json.loads, (ROOT / "tests/traps/rewrites.jsonl").read_text().splitlines())
AWKWARD = "\0\r\n\\\"'017nxNuU\x1a\x0c\x85\xff a"
seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr(recoding, "_STEPS", 150)


def run(source, folder, python=PYTHON, text=""):
    (folder / "program.py").write_bytes(source)
    command = [python.path, "-S", "program.py"]
    done = subprocess.run(command, cwd=folder, input=text.encode(), capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def every_form(source, python=PYTHON):
    """Whether or not they pay."""
    version = python.language
    streams = {deflated(source, version, chars, thorough=False) for chars in (False, True)}
    return [form.wrapper for form in (*streams, *unicode_forms(source, version))]


def renamed(source):
    return recoding.recoded(*found)[0] if (found := names.naming(source, PYTHON)) else source


@settings(seeded, max_examples=300)
@given(st.text(AWKWARD) | st.text(st.sampled_from([*AWKWARD, "\ud800", "\udfff", "\U0010ffff"])))
def test_a_literal_reads_back(text):
    assert ast.literal_eval(parse_quietly(literal(text).encode()).body[0].value) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [('a"b', "'a\"b'"), ("\\q", '"\\q"'), ("\0008", '"\\08"'), ("\n" * 5, '"""\n\n\n\n\n"""')],
)
def test_a_literal_escapes_no_more_than_it_must(text, expected):
    assert literal(text) == expected


@pytest.mark.parametrize("version", ["2.7", "3.7", "3.11", "3.13"])
def test_literals_survive_a_real_file(version, tmp_path, installed):
    python, random = installed(version), Random(1)
    texts = ["".join(random.choices(AWKWARD, k=random.randrange(12))) for _ in range(1000)]
    texts += [f"\\{chr(byte)}{chr(byte)}" for byte in range(256)]
    lines = "".join(f"print(list(map(ord,{literal(text)})))\n" for text in texts)
    printed = run(b"#coding:L1\n" + lines.encode("latin-1"), tmp_path, python)
    assert printed.decode().splitlines() == [str(list(map(ord, text))) for text in texts]


@settings(seeded, max_examples=200)
@given(
    st.binary(min_size=4, max_size=200)
    | st.lists(st.sampled_from([b"abab", b"\0" * 300, b"print(", b"\xffxyz"]), min_size=1, max_size=25).map(
        b"".join
    )
)
@pytest.mark.slow
def test_recoded_streams_inflate(data):
    text, stream = recoding.recoded(data)
    assert text == data
    assert not stream or zlib.decompress(stream, -15) == data


def test_recoding_beats_the_libraries():
    assert 0 < cost(recoding.recoded(PROGRAM)[1]) - 2 < cost(cheapest_stream(PROGRAM, thorough=True)) - 4


@settings(seeded, max_examples=15)
@given(st.text() | st.text(AWKWARD), st.sampled_from(["", "\n", "\r\n", " ", "\n#\\"]))
@pytest.mark.slow
def test_arbitrary_sources_round_trip_and_run(tmp_path_factory, text, ending):
    source = f"print(ascii({text!r})){ending}".encode()
    for packed in every_form(source):
        assert unpack(packed) == source
        assert run(packed, tmp_path_factory.getbasetemp()) == f"{text!a}\n".encode()


SOURCES = {
    "line ends": b"if 1:\r\n print(repr('''a\r\nb\rc'''))\r",
    "latin-1": b"#!/bin/python\n# coding: latin-1\nprint(ord('\xe9'))",
    "bom": BOM_UTF8 + "print(len('é'))".encode(),
    "docstring": b"'about'\nprint(__doc__,__name__,__file__[-10:])",
    "globals": b"print(sorted(k for k in globals()if'_'not in k))",
    "no zlib": b"try:zlib\nexcept NameError:print(1)",
    "future": b"from __future__ import division\nprint(1/2)",
    "folded import": b"import sys,os.path as p;print(p.sep,sys.argv)",
    "string after import": b"import itertools\n'no docstring'\nprint(__doc__)",
    "coding after import": b"import itertools\n#coding:L1\nprint(1)",
    "import takes a name": b"import itertools as bytes\nprint(bytes.__name__)",
    "long line": b"print(len('%s'))" % bytes(Random(1).choices(b"abcdefghij", k=17_000)),
    "far match": b"a='%s'\nb='%s'\nprint(a==b)" % ((Random(1).randbytes(3000).hex().encode(),) * 2),
}


@pytest.mark.parametrize("version", ["2.7", "3.7", "3"])
@pytest.mark.slow
def test_every_form_runs_as_its_source_does(version, tmp_path, installed):
    python = installed(version)
    for name, source in SOURCES.items():
        expected = run(source, tmp_path, python)
        for packed in every_form(source, python):
            assert (name, unpack(packed), run(packed, tmp_path, python)) == (name, source, expected)


def test_a_leading_import_joins_the_wrappers():
    assert pack(b"import itertools\n" + b"print(1)\n" * 30, PYTHON).startswith(
        b"#coding:L1\nimport zlib,itertools\nexec("
    )


@pytest.mark.parametrize(
    ("length", "newline", "expected"), [(90, b";", 70), (300, b";", 149), (300, b"\n", 150)]
)
def test_characters_take_the_shortest_form(length, newline, expected):
    source = b"1" + newline + b"#" + bytes(Random(2).choices(range(97, 123), k=length - 3))
    assert CHARS.size(pack(source, PYTHON, metric=CHARS)) == expected


@pytest.mark.parametrize("metric", [BYTES, CHARS])
@pytest.mark.parametrize("source", [b"", b"print(1)"])
def test_packing_that_does_not_pay_returns_the_source(source, metric):
    assert pack(source, PYTHON, metric=metric, rename=True) == source


@pytest.mark.parametrize("line", [b"open(__file__)", b"open(sys.argv[0])", b"inspect.getsource(f)", b"#\0"])
def test_a_program_that_would_notice_is_left_alone(line):
    assert obstacle(PROGRAM + line)
    assert pack(PROGRAM + line, PYTHON) == PROGRAM + line


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["name"])
@pytest.mark.slow
def test_renaming_and_wrapping_keep_a_traps_output(trap, tmp_path):
    packed = deflated(renamed(trap["source"].encode()), PYTHON.language, False, thorough=False).wrapper
    assert run(packed, tmp_path, text=trap["input"]).decode() == trap["answer"]


def scoped_program(random):
    """Four names, bound and shadowed in every kind of scope."""

    def name():
        return random.choice("abcd")

    def expression(depth):
        if depth == 0:
            return name()
        one, other, bound = expression(depth - 1), expression(depth - 1), name()
        forms = [f"({one}*3+{other})", f"sum([{one} for {bound} in({other},7)])", f"(w:={name()})+w+{one}"]
        forms += [f"sum({one} for {bound} in({other},5))", f"(lambda {bound}:{one})({bound}={other})"]
        return random.choice(forms)

    return f"""a,b,c,d=1,2,3,4
def f({name()}):
 global w
 e={expression(2)}
 def g({name()}={name()}):nonlocal e;e+={expression(1)}
 g();return e
class C:
 {name()}=k={name()}+{name()}
print(f({expression(1)}),C.k,{expression(3)},a,b,c,d)"""


@pytest.mark.slow
def test_renaming_keeps_generated_programs(capsys):
    random, changed = Random(1), 0
    for _ in range(80):
        source = scoped_program(random).encode()
        try:
            exec(source, {})
        except SyntaxError:  # := is not allowed everywhere
            continue
        expected = capsys.readouterr().out
        exec(result := renamed(source), {})
        assert capsys.readouterr().out == expected, source
        changed += result != source
    assert changed >= 20


def test_renaming_shortens_and_is_repeatable():
    packed = pack(PROGRAM, PYTHON, rename=True)
    assert len(packed) < len(pack(PROGRAM, PYTHON))
    assert unpack(packed) == renamed(PROGRAM)


def wrapper(payload):
    return f'#coding:L1\nimport zlib\nexec(zlib.decompress(bytes({payload},"L1"),-9))'.encode("latin-1")


def test_unpack_stops_at_one_mebibyte():
    def bomb(length):
        return wrapper(literal(zlib.compress(b"#" * length, wbits=-15).decode("latin-1")))

    assert len(unpack(bomb(1 << 20))) == 1 << 20
    with pytest.raises(ProblemError, match="more than 1 MiB"):
        unpack(bomb((1 << 20) + 1))


@pytest.mark.parametrize(
    ("packed", "program"),
    [
        (b"import base64\nexec(base64.b64decode('cHJpbnQoMSk='))", b"print(1)"),
        (b"from zlib import*;exec(decompress(%r))" % zlib.compress(b"print(2)"), b"print(2)"),
        (b"import re,zlib;exec(zlib.decompress(%r))" % zlib.compress(b"re.I"), b"import re\nre.I"),
        (b"eval(compile(')3(tnirp'[::-1],'','exec'))", b"print(3)"),
        (b"s=')4(tnirp';exec(s[::-1])", b"print(4)"),
    ],
)
def test_a_wrapper_is_known_by_what_it_hands_to_exec(packed, program):
    assert unpack(packed) == inside(packed) == program


@pytest.mark.parametrize(
    "source",
    [
        b"n=1;exec('print(n);n*=3;'*9)",
        b"exec('print(1);'*9)",
        b"exec(input())",
        b"exec(')1(tnirp'[::-1]);print(2)",
    ],
)
def test_an_exec_loop_is_no_wrapper(source):
    assert inside(source) == source


def test_a_wrapper_can_change_nothing(tmp_path):
    with pytest.raises(ProblemError):
        unpack(wrapper(f"''+open({str(tmp_path / 'ran')!r},'w').name+''"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("source", [wrapper('"K"'), wrapper('"\xff\xff"'), wrapper("'\""), b"\xff", b""])
def test_unpack_refuses_what_is_damaged_or_foreign(source):
    with pytest.raises(ProblemError):
        unpack(source)


def test_commands_round_trip(golf, tmp_path):
    source = b"print(12345)\r\n" * 20
    (tmp_path / "a.py").write_bytes(source)
    assert "280 -> " in golf(tmp_path, "pack", "a.py", "-o", "b.py").stderr
    assert run((tmp_path / "b.py").read_bytes(), tmp_path) == b"12345\n" * 20
    command = [sys.executable, "-m", "golf_tools", "unpack", "b.py"]
    assert subprocess.check_output(command, cwd=tmp_path) == source


@pytest.mark.parametrize(
    ("command", "source", "status", "message"),
    [
        ("pack", b"print(1)", 0, "a.py: unchanged at 8 bytes: packing does not pay"),
        ("pack", b"1\nprint(", 2, "line 2"),
        ("pack", b"#coding:nonsense\n", 2, "encoding"),
        ("pack", b"-" * 100_000 + b"1", 2, "deep"),
        ("unpack", b"print(1)", 2, "a.py: it is not packed"),
    ],
    ids=["too short", "syntax", "encoding", "nesting", "not packed"],
)
def test_commands_say_why_not(golf, tmp_path, command, source, status, message):
    (tmp_path / "a.py").write_bytes(source)
    done = golf(tmp_path, command, "a.py")
    assert (done.returncode, done.stdout) == (status, "" if status else source.decode())
    assert message in done.stderr
