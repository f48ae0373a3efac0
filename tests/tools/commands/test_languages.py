import json
import shutil

import pytest

from golf_harness import ProblemError, check

SETTINGS = """limits = { time = 1, memory = 100 }
[languages]
pl = { run = ["perl", "{file}"] }
js = { run = ["node", "{file}"] }
cpp = { build = ["c++", "{file}", "-o", "{program}"], run = ["{program}"] }
"""
TOOLS = {"pl": "perl", "js": "node", "cpp": "c++"}
DOUBLE = {"golf.toml": SETTINGS, "samples/1.in": "21\n", "samples/1.out": "42\n"}
C = '#include <stdio.h>\n#include <string.h>\n#include <stdlib.h>\nint main(){int n;scanf("%%d",&n);%s}'
PROGRAMS = {
    "pl": {
        "AC": "print<>*2",
        "WA": "print<>*3",
        "RE": "print 42;exit 3",
        "TLE": "1while 1",
        "MLE": "push@a,'x'x1e6while 1",
        "OLE": "print'x'x1e5while 1",
    },
    "js": {
        "AC": "console.log(require('fs').readFileSync(0)*2)",
        "WA": "console.log(1)",
        "RE": "(",
        "TLE": "for(;;);",
        "MLE": "for(a=[];;)a.push(Buffer.alloc(1e7,1))",
        "OLE": "for(;;)require('fs').writeSync(1,'x'.repeat(6e4))",
    },
    "cpp": {
        "AC": C % 'printf("%d",n*2);',
        "WA": C % "",
        "RE": C % "abort();",
        "CE": C % "oops",
        "TLE": C % "for(volatile int i;;)i=0;",
        "MLE": C % "for(;;)memset(malloc(1<<20),1,1<<20);",
        "OLE": C % 'for(;;)printf("%999d",n);',
    },
}


def require(extension):
    if not shutil.which(TOOLS[extension]):
        pytest.skip(f"{TOOLS[extension]} is not installed")


@pytest.mark.parametrize("extension", PROGRAMS)
@pytest.mark.slow
def test_each_verdict(golf, make_problem, extension):
    require(extension)
    files = {
        f"solutions/{verdict} a;b.{extension}": source for verdict, source in PROGRAMS[extension].items()
    }
    done = golf(make_problem(DOUBLE | files | {"solutions/notes.txt": ""}), "check", "--json")
    rows = json.loads(done.stdout)["results"]
    assert {row["file"]: row["verdict"] for row in rows} == {name: name[10:].split()[0] for name in files}
    assert all("oops" in row["detail"] for row in rows if row["verdict"] == "CE")


@pytest.mark.slow
def test_python_is_golfed_against_a_cpp_reference_that_is_built_again_with_its_header(golf, make_problem):
    require("cpp")
    start = "number = int(input())\nprint(number + number)\n"
    files = {
        "golf.toml": f'reference = "reference.cpp"\n{SETTINGS}',
        "reference.cpp": '#include "lib/factor.h"\n' + C % 'printf("%d",n*FACTOR);',
        "lib/factor.h": "#define FACTOR 2\n",
        "cases.py": "def every_case():\n    return [f'{n}\\n' for n in range(9)]",
        "a.py": start,
    }
    root = make_problem(files)
    assert golf(root, "shrink", "a.py", "--work", 8000, "-o", "b.py").returncode == 0
    assert (root / "b.py").stat().st_size <= len("print(int(input())*2)")
    (root / "lib/factor.h").write_text("#define FACTOR 3\n")
    assert check(root / "b.py").verdict == "WA"


@pytest.mark.slow
def test_the_best_of_each_language_is_kept(golf, make_problem):
    require("pl")
    programs = {"a.pl": "print<>*2\n", "b.pl": "print 7", "a.py": "print(int(input())*2)"}
    root = make_problem(DOUBLE | {f"solutions/{name}": source for name, source in programs.items()})
    assert golf(root, "submission").returncode == 0
    assert (root / "submission.pl").read_text() == "print<>*2"
    assert (root / "submission.py").read_text() == programs["a.py"]
    report = json.loads(golf(root, "score", "--json").stdout)
    assert {row["language"]: row["bytes"] for row in report["problems"]} == {"py": 21, "pl": 9}
    assert report["bytes"] == 9
    assert "perl solutions/b.pl <" in golf(root, "check").stdout
    for command in ("minify", "shrink", "fill", "pack"):
        done = golf(root, command, "solutions/a.pl")
        assert (done.returncode, "only for Python" in done.stderr) == (2, True)


def test_arguments_reach_another_language(make_problem):
    require("pl")
    sample = json.dumps({"input": ["a b", "$c;"], "output": "a b\n$c;"})
    files = {"golf.toml": f'judge.venue = "code.golf"\n{SETTINGS}', "samples/1.json": sample}
    assert check(make_problem(files | {"a.pl": 'print"$_\n"for@ARGV'}) / "a.pl")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('{ run = ["no-such-ruby", "{file}"] }', "`no-such-ruby` was not found"),
        ('{ run = "ruby {file}" }', "a list of words"),
        ('{ run = ["ruby"] }', "no command names the source"),
        ('{ build = ["ruby"] }', "needs run"),
    ],
)
def test_a_wrong_row_is_the_folders_fault(make_problem, row, cause):
    root = make_problem(DOUBLE | {"golf.toml": f"languages.rb = {row}", "a.rb": "p 42"})
    with pytest.raises(ProblemError, match=cause):
        check(root / "a.rb")
