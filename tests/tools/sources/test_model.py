"""`golf shrink --ask`, with scripts in the place of a model."""

import json
import os
import shlex
import socket
import sys

import psutil
import pytest

from golf_harness import check
from golf_tools.sources.model import LONGEST_REPLY
from golf_tools.sources.prompts import LONGEST_PROMPT

GOOD = "p=lambda g:[*zip(*g)]"
READABLE = "def p(grid):\n    columns = zip(*grid)\n    return [list(column) for column in columns]\n"
GRIDS = [[[(a * 7 + b * c) % 10 for b in range(2 + a % 3)] for c in range(3)] for a in range(12)]
TASK = {
    "golf.toml": 'judge.input="call"\njudge.function="p"\njudge.hidden=false',
    "statement.md": "Transpose the grid.",
    "samples/a.json": json.dumps([{"input": grid, "output": [*zip(*grid, strict=True)]} for grid in GRIDS]),
}


def replying(*programs):
    reply = "".join(f"Try this:\n```python\n{program}\n```\n" for program in programs)
    return f"print({reply!r})"


@pytest.fixture
def ask(make_problem, golf, tmp_path):
    def run(script, *options, seconds=None, files=(), **more):
        (model := tmp_path / "model.py").write_text(
            f"import sys\nprint(repr(sys.stdin.read()),file=open({str(tmp_path / 'calls')!r},'a'),flush=True)\n{script}"
        )
        command = shlex.join([sys.executable, str(model)])
        run.root = make_problem(TASK | dict(files))
        done = golf(
            run.root,
            "shrink",
            "--ask",
            command,
            *(("--time", seconds) if seconds else ("--work", 8000)),
            "--no-expressions",
            *options,
            **more,
        )
        run.prompts = (
            [*map(eval, (tmp_path / "calls").read_text().splitlines())]
            if (tmp_path / "calls").exists()
            else []
        )
        return done

    return run


@pytest.mark.slow
def test_a_good_reply_needs_no_start_and_is_never_lost(ask, golf):
    done = ask(replying(GOOD), "--asks", 2)
    assert len(done.stdout) <= len(GOOD)
    assert "The model's reply had" in done.stderr
    assert len(ask.prompts) == 2
    assert "Transpose the grid." in ask.prompts[0]
    assert f"so far has {len(GOOD)} bytes" in ask.prompts[1]
    again = ask("raise SystemExit(1)", "--asks", 0, seconds=4)
    assert check(again.stdout.encode(), ask.root)


@pytest.mark.slow
def test_the_first_prompt_is_what_show_prints(ask, golf, make_problem):
    files = {"solutions/a.py": READABLE, "statement.md": "Long. " * 50_000}
    printed = golf(make_problem(TASK | files), "show", "--prompt").stdout
    ask("", "--asks", 1, seconds=4, files=files)
    assert ask.prompts == [printed]
    assert READABLE in printed
    assert len(printed) <= LONGEST_PROMPT


@pytest.mark.slow
def test_a_readable_reply_is_polished(ask):
    assert 0 < len(ask(replying(READABLE), "--asks", 1).stdout) < 30


@pytest.mark.slow
def test_a_reply_that_is_nearly_right_is_mended_and_the_next_prompt_says_why_it_failed(ask):
    done = ask(replying("p=lambda g:[*zip(*g[1:])]"), "--asks", 2)
    assert check(done.stdout.encode(), ask.root)
    assert "It passes 0 of the 12 examples" in ask.prompts[1]


@pytest.mark.parametrize(
    ("script", "message", "calls"),
    [
        ("print('No idea.')", "holds no program, and ends: No idea.", 4),
        ("raise SystemExit('out of credit')", "out of credit", 2),
        pytest.param(
            "while 1:print('x'*9999)", f"cut at {LONGEST_REPLY >> 20} MiB", 2, marks=pytest.mark.slow
        ),
    ],
)
@pytest.mark.slow
def test_a_useless_command_is_reported_and_not_asked_without_end(ask, script, message, calls):
    done = ask(script, "--asks", 4, seconds=30)
    assert (done.returncode, done.stdout, len(ask.prompts)) == (1, "", calls)
    assert message in done.stderr


@pytest.mark.slow
def test_a_hanging_command_ends_with_the_deadline_and_so_do_its_children(ask, tmp_path):
    script = f"import os,time\nif not os.fork():print(os.getpid(),file=open({str(tmp_path / 'pid')!r},'w'),flush=True)\ntime.sleep(140)"
    done = ask(script, seconds=4, files={"solutions/a.py": READABLE})
    assert check(done.stdout.encode(), ask.root)
    number = int((tmp_path / "pid").read_text())
    assert not psutil.pid_exists(number) or psutil.Process(number).status() == psutil.STATUS_ZOMBIE


@pytest.mark.slow
def test_a_hostile_reply_reaches_nothing(ask, tmp_path):
    (precious := tmp_path / "precious").write_text("mine")
    with socket.create_server(("127.0.0.1", 0)) as server:
        breaches = [
            f"open({str(precious)!r},'w')",
            f"import socket;socket.create_connection({server.getsockname()})",
            "import os;os.kill(os.getppid(),9)",
            "import os;raise Exception(os.environ['MODEL_KEY'])",
        ]
        programs = [f"{breach}\n{GOOD}" for breach in breaches]
        done = ask(replying(*programs, GOOD), "--asks", 2, env=os.environ | {"MODEL_KEY": "hush-hush"})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert len(done.stdout) <= len(GOOD)
    assert precious.read_text() == "mine"
    logs = [json.loads(path.read_text()) for path in sorted(ask.root.glob(".golf/asked/*.json"))]
    assert [each["has_passed"] for each in logs[0]["tries"]] == [False] * len(breaches) + [True]
    assert "hush-hush" not in str(logs) + done.stderr


def test_a_settings_file_cannot_name_the_command(make_problem, golf):
    done = golf(make_problem(TASK | {"golf.toml": 'ask = "llm"'}), "shrink")
    assert done.returncode == 2
    assert "ask" in done.stderr


@pytest.mark.slow
def test_a_workspace_gets_its_unsolved_problem_solved(make_problem, golf, tmp_path):
    root = make_problem({"golf.toml": "[workspace]"} | {f"turn/{name}": text for name, text in TASK.items()})
    (model := tmp_path / "model.py").write_text(replying(GOOD))
    golf(
        root,
        "shrink",
        "--all",
        "-o",
        "out",
        "--time",
        6,
        "--asks",
        1,
        "--ask",
        shlex.join([sys.executable, str(model)]),
    )
    assert check((root / "out/turn.py").read_bytes(), root / "turn")
    assert len(list(root.rglob("asked/*.json"))) == 1


def test_several_models_are_asked_side_by_side(ask, tmp_path):
    """Each call waits for the other, so neither ends unless both run at once."""
    meeting = f"import os,time\nopen({str(tmp_path)!r}+'/met'+str(len(sys.argv)),'w')\n"
    meeting += f"while not all(os.path.exists({str(tmp_path)!r}+'/met'+n)for n in'12'):time.sleep(.01)\n"
    other = shlex.join([sys.executable, str(tmp_path / "model.py"), "other"])
    done = ask(meeting + replying(GOOD), "--ask", other, "--asks", 2, "--asks-at-once", 2)
    assert (len(ask.prompts), bool(check(done.stdout.encode(), ask.root))) == (2, True)
