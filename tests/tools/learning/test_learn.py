import ast
import subprocess
import zlib

import pytest

from golf_tools.learning.generalising import rows_between

PROBLEM = {"reference.py": "print(1)", "samples/1.in": ""}


@pytest.fixture
def history(tmp_path):
    def make(*commits):
        def git(*arguments):
            identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
            subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True)

        (root := tmp_path / "team").mkdir()
        git("init")
        for files in commits:
            for path in root.rglob("*.py"):
                path.unlink()
            for name, content in files.items():
                (root / name).parent.mkdir(exist_ok=True)
                (root / name).write_bytes(content)
            git("add", "-A")
            git("commit", "-m", "step")
        git("clone", "--bare", ".", "../team.git")
        return tmp_path / "team.git"

    return make


@pytest.mark.parametrize(
    ("old", "new", "row"),
    [
        ("p=lambda g:sorted(g[1:])[0]", "p=lambda g:min(g[1:])", ("sorted(A)[0]", "min(A)")),
        ("p=lambda g,n:g[n//3*3]", "p=lambda a,b:a[b-b%3]", ("A//3*3", "A-A%3")),
        ("p=lambda g:[*map(list,zip(*g))]", "p=lambda g:[*zip(*g)]", ("map(list,A)", "A")),
    ],
)
def test_a_step_becomes_a_rule_over_any_names(old, new, row):
    assert row in rows_between(ast.parse(old), ast.parse(new))


def test_learning_follows_moves_notes_and_packing_and_runs_nothing(history, make_problem, golf, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r},'w')\n".encode()
    stream = zlib.compress(trap + b"p=lambda g:max(g)+1", wbits=-15)
    packed = b"#coding:L1\nimport zlib\nexec(zlib.decompress(%a,-9))#\xff" % stream
    repository = history(
        {
            "a/task001.py": trap + b"p=lambda g:sorted(g)[-1]+1\n## (not Python",
            "a/task002.py": b"x=sorted(y)[0]",
        },
        {"a/task001.py": b"p=lambda(", "a/task002.py": b"x=min(y)"},
        {"b/task001.py": packed},
    )
    done = golf(root := make_problem(PROBLEM), "learn", repository, "--only", "*1.py")
    rules = (root / ".golf/learnt/rules.tsv").read_text()
    assert "sorted(A)[-1]\tmax(A)\ttask001\n" in rules
    assert "min(" not in rules
    assert "1 were passed over" in done.stderr
    assert not (tmp_path / "ran").exists()
    assert golf(root, "learn", repository, "--only", "*1.py").stdout.startswith("1 pairs gave 0 new")


def test_bad_input_gets_a_message(make_problem, golf, tmp_path):
    done = golf(root := make_problem(PROBLEM), "learn", tmp_path)
    assert done.returncode == 2
    assert "not a git repository" in done.stderr
    make_problem({".golf/learnt/rules.tsv": "# mine\nA+0\n"})
    assert "rules.tsv: line 2" in golf(root, "shrink", "reference.py").stderr
