"""The commands of the README and the guide work as they are written."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
YEARS = "".join(f"{year}\n" for year in range(1804, 2401, 4) if year % 100 or year % 400 == 0)
CLONE = {
    "config/data/holes.toml": "['Leap Years']\npreamble = 'Print them.'\n",
    "config/hole-answers/leap-years.txt": YEARS,
    "hole/play.go": "",
}
GRIDS = [[[a, b, 0], [b, 0, a + b], [0, 0, 0]] for a in range(3) for b in (1, 5)]
TASK = json.dumps({"train": [{"input": grid, "output": [grid[2], *grid[:2]]} for grid in GRIDS]})
NEEDS_THE_WORLD = re.compile(r"(?m)^(make|pip install|python3 -m venv|git clone|golf serve)\b.*\n")
# The manual shows these drafts failing, and that is their exit status.
MAY_FAIL = re.compile(r"(?m)^(.*golf (?:check|run) (?:draft\.py|-)(?! --trace  ).*)$")


@pytest.mark.slow
@pytest.mark.parametrize("page", ["README.md", "docs/guide.md"])
def test_every_command_runs(tmp_path, page):
    files = {f"code-golf/{name}": text for name, text in CLONE.items()}
    for name, text in (files | {"arc/tasks/task053.json": TASK, "arc/tasks/task055.json": TASK}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text()))
    script = MAY_FAIL.sub(r"\1 || [ $? = 1 ]", NEEDS_THE_WORLD.sub("", script))
    script = re.sub(r"--time \d+", "--time 2", script).replace("range(1, 3001)", "range(1, 3001, 11)")
    script = re.sub(r"golf pull (?!--from)", "golf pull --from ~/code-golf ", script)
    environment = os.environ | {
        "HOME": str(tmp_path),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
    }
    done = subprocess.run(
        ["bash", "-exc", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert len([*tmp_path.glob("**/submission.*")]) == script.count("golf submission") > 0
