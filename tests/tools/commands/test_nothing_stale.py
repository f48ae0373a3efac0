"""No kept result outlives what it rested on, and no problem is judged on another's code."""

import json
import os
import shutil
import subprocess
import sys

import pytest

ECHO = {
    "golf.toml": "[workspace]\n",
    "a/reference.py": "import os\nprint(int(input()) + os.path.exists('more'))\n",
    "a/cases.py": "import os\nevery_case = lambda: ['1', os.environ.get('LAST', '2')]\n",
    "a/solutions/s.py": "print(int(input())%9)",
}


@pytest.mark.slow
def test_the_problems_own_code_runs_again(golf, make_problem):
    root = make_problem(ECHO)
    assert golf(root, "submission").returncode == 0
    (root / "a/more").touch()
    assert golf(root, "score").returncode == 1
    (root / "a/more").unlink()
    assert golf(root, "check").returncode == 0
    assert golf(root, "check", env=os.environ | {"LAST": "9"}).returncode == 1


@pytest.mark.slow
def test_a_verdict_follows_the_installed_modules(golf, make_problem, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "v"], check=True)
    module = next(tmp_path.glob("v/lib/*/site-packages")) / "extra.py"
    settings = f"judge.python = '{tmp_path}/v/bin/python'\n[workspace]\n"
    root = make_problem(
        {"golf.toml": settings, "a/samples/1.out": "1", "a/solutions/s.py": "import extra;print(1)"}
    )
    assert golf(root, "check").returncode == 1
    module.touch()
    assert golf(root, "check").returncode == 0
    module.unlink()
    assert golf(root, "check").returncode == 1


@pytest.mark.skipif(not shutil.which("cc"), reason="no C compiler")
def test_a_build_runs_again(golf, make_problem, tmp_path):
    build = ["cc", f"-I{tmp_path}", "{file}", "-o", "{program}"]
    program = '#include <stdio.h>\n#include <k.h>\nint main(){printf("%d",K);}'
    settings = f"[languages]\nc = {{ build = {json.dumps(build)}, run = ['{{program}}'] }}"
    root = make_problem({"golf.toml": settings, "samples/1.out": "1", "solutions/a.c": program})
    for value in (1, 2):
        (tmp_path / "k.h").write_text(f"#define K {value}\n")
        assert golf(root, "check").returncode == value - 1


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.slow
def test_each_problem_has_a_process_of_its_own(golf, make_problem, named):
    files = {"golf.toml": "[workspace]\n"}
    for name, last in zip("abc", (2, 2, 9), strict=True):
        files[f"{name}/reference.py"] = "print(input())"
        files[f"{name}/cases.py"] = (
            f"import os\nevery_case = lambda: [os.environ.setdefault('LAST', '{last}')]"
        )
        files[f"{name}/solutions/s.py"] = "print(int(input())%9)"
    paths = [f"{name}/solutions/s.py" for name in "abc" if named]
    rows = json.loads(golf(make_problem(files), "check", "--json", *paths).stdout)["results"]
    assert [row["verdict"] for row in rows] == ["AC", "AC", "WA"]
