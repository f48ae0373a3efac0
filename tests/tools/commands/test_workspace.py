import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from html.parser import HTMLParser

import pytest

from golf_harness import ProblemError, check
from golf_tools.commands.known_sizes import read_known_sizes

WASTEFUL = "def p(grid):\n    result = [row[::-1] for row in grid]\n    return result\n"
MIRROR = "p=lambda g:[r[::-1]for r in g]"
FLIP = "p=lambda g:g[::-1]"


def task(solve):
    grids = [[[1, 2], [3, 4]], [[0, 5, 6], [7, 8, 9]], [[1, 0, 0], [2, 3, 0], [4, 4, 5]]]
    return json.dumps({"train": [{"input": grid, "output": solve(grid)} for grid in grids]})


TEAM = {
    "golf.toml": f"""judge.venue = "google-code-golf"
judge.python = ["3.{sys.version_info.minor}"]
[workspace]
samples = "tasks/{{name}}.json"
solutions = ["solutions/{{name}}.py", "team/*/{{name}}.py"]
""",
    "tasks/task001.json": task(lambda grid: [row[::-1] for row in grid]),
    "tasks/task002.json": task(lambda grid: grid[::-1]),
    "tasks/task003.json": task(lambda grid: grid * 2),
    "solutions/task001.py": MIRROR,
    "solutions/task002.py": FLIP,
    "team/b/task001.py": "p=lambda g:g",
}


def scores(done):
    return {row["name"]: row["bytes"] for row in json.loads(done.stdout)["problems"]}


@pytest.mark.slow
def test_check_lists_failures_and_goes_on_past_a_broken_problem(golf, make_problem):
    root = make_problem(TEAM | {"tasks/task004.json": "{", "solutions/task004.py": FLIP})
    done = golf(root, "check")
    assert done.returncode == 2
    assert "team/b/task001.py" in done.stdout and "solutions/task001.py" not in done.stdout
    assert "tasks/task004.json" in done.stderr and "No candidate: task003" in done.stderr
    rows = json.loads(golf(root, "check", "--json", "--only", "*1").stdout)["results"]
    assert [(row["problem"], row["verdict"]) for row in rows] == [("task001", "AC"), ("task001", "WA")]
    assert golf(root / "tasks", "check", "../solutions/task002.py").returncode == 0
    assert check(root / "solutions/task002.py")


@pytest.mark.slow
def test_the_zip_is_repeatable_and_leaves_out_a_shorter_wrong_file(golf, make_problem):
    root = make_problem(TEAM)
    done = golf(root, "submission")
    assert (done.returncode, "Unsolved: task003" in done.stderr) == (0, True)
    with zipfile.ZipFile(root / "submission.zip") as archive:
        entries = {name: archive.read(name).decode() for name in archive.namelist()}
    assert entries == {"task001.py": MIRROR, "task002.py": FLIP}
    golf(root, "submission", "--fresh", "-o", "again.zip")
    assert (root / "again.zip").read_bytes() == (root / "submission.zip").read_bytes()
    report = json.loads(golf(root, "score", "--json").stdout)
    assert (report["bytes"], report["points"]) == (len(MIRROR + FLIP), 5000 - len(MIRROR + FLIP))
    assert report["problems"][2]["bytes"] is None


@pytest.mark.slow
def test_the_page_keeps_programs_as_text_and_sorts_by_the_gap(golf, make_problem):
    odd = 'p=lambda g:g[::-1]*("</pre><script>"<"a")'
    root = make_problem(TEAM | {"solutions/task002.py": odd, "best.csv": "task001,29\ntask002,18\n"})
    done = golf(root, "score", "--against", "best.csv", "--html", "page.html", "--json")
    assert [*scores(done)] == ["task003", "task002", "task001"]
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed((root / "page.html").read_text())
    assert tags.count("script") == 1
    assert any(json.dumps(odd) in text for text in texts)


FOLDERS = {
    "golf.toml": "[workspace]\n",
    "double/samples/1.in": "2\n",
    "double/samples/1.out": "4\n",
    "double/helper.py": "FACTOR = 2\n",
    "double/reference.py": "from helper import FACTOR\nprint(int(input()) * FACTOR)\n",
    "double/cases.py": "def every_case():\n    return ['2\\n', '3\\n']\n",
    "double/solutions/a.py": "print(int(input())%9*2)",
}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("double/solutions/a.py", "print(int(input())%9*3)"),
        ("double/samples/2.in", "10\n"),
        ("double/reference.py", "print(int(input()) + 2)\n"),
        ("double/helper.py", "FACTOR = 3\n"),
        ("double/cases.py", "def every_case():\n    return ['2\\n', '9\\n']\n"),
        ("double/golf.toml", "limits.bytes = 5\n"),
        ("golf.toml", "limits.bytes = 5\n[workspace]\n"),
    ],
)
@pytest.mark.slow
def test_no_pass_outlives_what_it_depends_on(golf, make_problem, name, content):
    root = make_problem(FOLDERS)
    assert golf(root, "check").returncode == 0
    (root / name).write_text(content)
    assert golf(root, "check").returncode in (1, 2)


@pytest.mark.slow
def test_a_pass_on_one_python_says_nothing_of_another(golf, make_problem, installed):
    installed("2.7")
    root = make_problem(FOLDERS | {"double/solutions/a.py": "print(int(input())*2,end='')"})
    assert golf(root, "check").returncode == 0
    assert golf(root, "check", "--python", "2.7").returncode == 1


@pytest.mark.slow
def test_only_an_edited_file_is_judged_again(golf, make_problem, tmp_path):
    def logging(name):
        return f"open({str(tmp_path / name)!r},'w');print(int(input())*2)"

    def ran():
        names = sorted(path.stem for path in tmp_path.glob("*.ran"))
        for name in names:
            (tmp_path / f"{name}.ran").unlink()
        return names

    root = make_problem(FOLDERS | {f"double/solutions/{name}.py": logging(f"{name}.ran") for name in "ab"})
    for edit, options, judged in [
        ("", [], ["a", "b"]),
        ("", [], []),
        ("#", [], ["b"]),
        ("#", ["--fresh"], ["a", "b"]),
    ]:
        (root / "double/solutions/b.py").write_text(logging("b.ran") + edit)
        assert golf(root, "check", *options).returncode == 0
        assert ran() == judged


def test_watch_judges_just_the_saved_file(make_problem):
    root = make_problem(TEAM)
    command = [sys.executable, "-m", "golf_tools", "check", "--watch"]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as watcher:
        try:
            assert "Watching" in watcher.stderr.readline()
            (root / "solutions/task002.py").write_text(FLIP + "\n")
            first = watcher.stdout.readline()
        finally:
            watcher.send_signal(signal.SIGINT)
    assert first.startswith("AC") and "task002" in first


@pytest.mark.parametrize(
    "text",
    [
        "task001,61\ntask002,1200\n",
        "task001,6.1E+01\ntask002,1.2e3\n",
        "\ufeffScores\r\n\r\nTask;Ours;Best\r\nTASK001;70;61\r\n;;\r\nTask 2;1300;1.200\r\n",
        'best\tname\n61\ttask001.py\n"1,200"\ttask002\n',
    ],
)
def test_known_sizes_are_read_as_spreadsheets_save_them(tmp_path, text):
    (tmp_path / "a.csv").write_bytes(text.encode())
    assert read_known_sizes(tmp_path / "a.csv", ["task001", "task002"]) == (
        {"task001": 61, "task002": 1200},
        [],
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,1,2\n", "several columns"),
        ("a,1\na,2\n", "both 1 and 2"),
        ("a,1\nb,x\n", "line 2"),
        ("", "no row"),
    ],
)
def test_ambiguous_known_sizes_are_refused(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(ProblemError, match=cause):
        read_known_sizes(tmp_path / "a.csv", ["a", "b"])


@pytest.mark.slow
def test_shrink_all_writes_beside_the_candidates_and_never_on_them(golf, make_problem):
    root = make_problem(TEAM | {"solutions/task001.py": WASTEFUL})
    assert golf(root, "shrink", "--all", "-o", "team/new", "--time", 1).returncode == 2
    done = golf(root, "shrink", "--all", "-o", "out", "--time", 12)
    assert done.returncode == 0, done.stderr
    assert (root / "solutions/task001.py").read_text() == WASTEFUL
    assert [path.name for path in (root / "out").iterdir()] == ["task001.py"]
    assert (root / "out/task001.py").stat().st_size < len(WASTEFUL)
    assert golf(root, "check", "out/task001.py").returncode == 0


def test_dask_is_imported_only_for_a_cluster():
    probe = "import sys, golf_tools.commands.shrink_all; sys.exit('dask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0


@pytest.mark.slow
def test_a_cluster_outlives_a_killed_worker(make_problem, tmp_path):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    root = make_problem(TEAM | {"solutions/task001.py": WASTEFUL})
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path / "dask")}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        workers = client.run(os.getpid)
        command = ["shrink", "--all", "-o", "out", "--time", "9", "--scheduler", cluster.scheduler_address]
        with subprocess.Popen([sys.executable, "-m", "golf_tools", *command], cwd=root) as home:
            while home.poll() is None and not (
                busy := [each for each, jobs in client.processing().items() if jobs]
            ):
                time.sleep(0.05)
            os.kill(workers[busy[0]], signal.SIGKILL)
            assert home.wait(140) == 0
    assert check(root / "out/task001.py")
    assert (root / "out/task001.py").stat().st_size < len(WASTEFUL)
