import json
import subprocess
import sys
from pathlib import Path

import pytest

from golf_harness.running.interpreters import running_python
from golf_tools.packing.names import naming
from golf_tools.packing.recoding import Freedom, Respelling, recoded
from golf_tools.syntax.splicing import join

TRAPS = [
    json.loads(line)
    for name in ("minify", "rewrites")
    for line in (Path(__file__).parents[2] / f"traps/{name}.jsonl").read_text().splitlines()
]


def with_all(text, stretch, respellings):
    result, reached = b"", stretch.start
    for at, (inner, pieces, _) in enumerate(respellings):
        if reached <= inner.start and inner.stop <= stretch.stop:
            later = respellings[at + 1 :]
            new = b"".join(each if type(each) is bytes else with_all(text, each, later) for each in pieces)
            result, reached = join(join(result, text[reached : inner.start]), new), inner.stop
    return join(result, text[reached : stretch.stop]) if result else text[stretch.start : stretch.stop]


def respelled(source):
    if not (found := naming(source.encode(), running_python())):
        return source
    return with_all(found.source, range(len(found.source)), found.freedom.respellings).decode()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a=b=1;print(a<b)", "a=b=1\nprint(b>a)"),
        ('print([a*"x"for a in(1,2)])', "print(['x'*a for a in[1,2]])"),
        ("for a in range(9):print(a//2-a-3)", "for a in range(9):\n print(a//2-3-a)"),
    ],
)
def test_what_is_respelled(source, expected):
    assert respelled(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "print(input()+input())",
        "print(int(input())<int(input()))",
        "print([1]+[2],{1:2}|{1:3})",
        "print(7%4*2,.1-.2-.3,1<2<0//0)",
        "print((a:=2)*a)",
        "import numpy\nprint(numpy.matrix(1)*numpy.matrix(2))",
        """print("it's",f'{1<2}"')""",
        "print((1,2),[1,2])",
    ],
)
def test_what_must_stay(source):
    found = naming(source.encode(), running_python())
    assert [each for each in found.freedom.respellings if not each.kind.startswith("block")] == []


def test_the_search_takes_a_respelling_that_pays_and_keeps_words_apart():
    line = b"if abcdefg*[12345]or 1:0\n"
    text = line + b"if[12345]*abcdefg or 1:0\n" + line
    start = len(line) + 2
    turned = Respelling(
        range(start, start + 15), (range(start + 8, start + 15), b"*", range(start, start + 7)), "*"
    )
    written = recoded(text, Freedom((), [turned]))[0]
    assert written == 3 * line


@pytest.mark.slow
@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["name"])
def test_all_respellings_at_once_keep_a_traps_output(trap, tmp_path):
    (tmp_path / "program.py").write_text(respelled(trap["source"]))
    command = [sys.executable, "-S", "program.py"]
    done = subprocess.run(
        command, cwd=tmp_path, input=trap["input"].encode(), capture_output=True, timeout=60
    )
    assert done.stdout.decode() == trap["answer"]
