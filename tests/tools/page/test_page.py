"""`golf serve` in a real browser."""

import http.client
import json
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from websockets import InvalidStatus
from websockets.sync.client import connect

from golf_harness.problem.store import Store
from golf_tools.page.draft import Draft

ROOT = Path(__file__).parents[3]
GRIDS = [[[(a * 7 + b * c) % 10 for b in range(2 + a % 3)] for c in range(3)] for a in range(8)]
ROWS = json.dumps([{"input": grid, "output": [*zip(*grid, strict=True)]} for grid in GRIDS])
TASK = {"golf.toml": 'judge.venue="google-code-golf"', "samples/a.json": ROWS}
HOLE = {
    "golf.toml": 'judge.input="argv"\njudge.hidden=false',
    "samples/a.json": json.dumps({"cases": [{"input": str(n), "output": str(2 * n)} for n in range(30)]}),
}
ECHO = {"samples/1.out": "1\n", "statement.md": "<img src=x onerror=alert(1)></pre><script>alert(1)</script>"}
LOOP = "import sys\nfor a in sys.argv[1:]:print(int(a)*2"


def write(page, text, verdict):
    page.locator("#editor").fill(text)
    expect(page.locator("#verdict")).to_contain_text(verdict)


def add(page, root):
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_contain_text("Added as")
    expect(page.locator("#candidates")).to_contain_text("solutions/")
    return min((path.read_text() for path in root.glob("solutions/*.py")), key=len)


@pytest.mark.slow
def test_a_grid_task_goes_from_a_wrong_draft_through_a_gain_to_a_golf(make_problem, serve, page):
    page.goto(serve(root := make_problem(TASK))[0])
    write(page, "p=lambda g:g[::-1]", "0 of 8 samples pass")
    expect(page.locator("#examples .failed").first.locator("canvas")).to_have_count(3)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#held canvas").first).to_be_visible()
    write(page, start := "p=lambda g:[list(r)for r in zip(*g)]", "✓ AC")
    expect(page.locator("#gains del").first).to_be_visible()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#editor")).not_to_have_value(start)
    expect(page.locator("#verdict")).to_contain_text("✓ AC")
    assert len(add(page, root)) < len(start)


@pytest.mark.slow
def test_a_hole_shows_its_arguments_as_rows_and_a_hole_in_the_draft_is_filled(make_problem, serve, page):
    page.goto(serve(root := make_problem(HOLE))[0])
    write(page, LOOP + "+(a=='21'))", "29 of 30 samples pass")
    assert page.locator("#examples tr").nth(1).locator("pre").all_inner_texts() == ["21", "42", "43"]
    write(page, "import sys\nfor a in sys.argv[1:]:print(int(a)*??)", "Seeking an expression")
    page.get_by_role("button", name="Take").click()
    expect(page.locator("#verdict")).to_contain_text("✓ AC")
    assert add(page, root) == LOOP + ")"


@pytest.mark.slow
def test_ovoxo_goes_from_a_wrong_draft_to_a_golf(tmp_path, serve, page):
    for name in ("reference", "samples"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "golf.toml", tmp_path)
    page.goto(serve(tmp_path)[0])
    write(page, "print(1)", "✗ WA")
    expect(page.locator("#examples mark").first).to_be_visible()
    write(page, golf := (ROOT / "solutions/mapped.py").read_text(), "✓ AC")
    assert add(page, tmp_path) == golf


@pytest.mark.slow
def test_a_counterexample_becomes_a_sample(make_problem, serve, page):
    cases = "def every_case():\n    return [f'{n}\\n' for n in range(9)]"
    root = make_problem({"reference.py": "print(input())", "cases.py": cases, "samples/1.in": "1\n"})
    page.goto(serve(root)[0])
    write(page, "print(int(input())%7)", "✗ WA")
    page.get_by_role("button", name="Make it a sample").click()
    expect(page.locator("#verdict")).to_contain_text("1 of 2 samples pass")
    assert [path.read_text() for path in root.glob("samples/typed-*.in")] == ["7\n"]


def test_bytes_survive_an_edit_and_a_save_from_outside_is_followed(make_problem, serve, page):
    odd = b"#coding:l1\r\n#\x01\x7f\x85\xe9\xff\nprint(1)"
    root = make_problem(ECHO | {"a.py": odd})
    page.goto(serve(root, "a.py")[0])
    expect(page.locator("#editor")).to_have_value("#coding:l1␍\n#␁␡⢅éÿ\nprint(1)")
    expect(page.locator("#statement")).to_have_text(ECHO["statement.md"])
    page.keyboard.press("Control+End")
    page.keyboard.type("#é")
    expect(page.locator("#saving")).to_have_text("saved")
    assert (root / "a.py").read_bytes() == odd + b"#\xe9"
    (root / "a.py").write_text("print(2)")
    expect(page.locator("#editor")).to_have_value("print(2)")
    expect(page.locator("#verdict")).to_contain_text("✗ WA")
    assert {odd, odd + b"#\xe9"} <= {path.read_bytes() for path in root.glob(".golf/replaced/*")}


def test_an_edit_never_overwrites_a_change_that_it_has_not_seen(tmp_path):
    draft = Draft(path := tmp_path / "a.py", Store(tmp_path / ".golf"))
    assert draft.save(b"first", 0)
    path.write_bytes(b"outside")
    assert not draft.save(b"second", 0)
    assert path.read_bytes() == b"outside"
    assert draft.save(b"second", draft.version)
    assert {each.read_bytes() for each in tmp_path.glob(".golf/replaced/*")} == {
        b"first",
        b"second",
        b"outside",
    }


@pytest.mark.slow
def test_runaways_cost_nothing_and_a_killed_server_loses_nothing_and_leaves_nothing(
    make_problem, serve, page
):
    root = make_problem(ECHO | {"golf.toml": "limits.time = 1000"})
    address, server = serve(root)
    page.goto(address)
    write(page, f"open({str(root / 'statement.md')!r},'w');print(1)", "✗ RE")
    write(page, "while 1:print(1)", "✗ OLE")
    write(page, "while 1:0", "Running the samples")
    write(page, "print( 1 )", "✓ AC")
    write(page, "while 2:0", "Running the samples")
    expect(page.locator("#saving")).to_have_text("saved")
    family = psutil.Process(server.pid).children(recursive=True)
    server.kill()
    expect(page.locator("#notice")).to_contain_text("Nothing is lost")
    assert not [each for each in psutil.wait_procs(family, 60)[1] if each.status() != psutil.STATUS_ZOMBIE]
    page.goto(serve(root)[0])
    expect(page.locator("#editor")).to_have_value("while 2:0")
    assert (root / "statement.md").read_text() == ECHO["statement.md"]


@pytest.mark.slow
def test_a_workspace_is_sorted_filtered_and_copied(make_problem, serve, page, golf):
    files = {
        "golf.toml": '[workspace]\nsamples="tasks/{name}.json"\nsolutions="{name}.py"\n[judge]\nvenue="google-code-golf"'
    }
    files |= {f"tasks/task00{n}.json": ROWS for n in (1, 2, 3)}
    root = make_problem(
        files | {"task001.py": "p=lambda g:[*zip(*g)]", "task002.py": "p=lambda g:[*map(list,zip(*g))]"}
    )
    golf(root, "score", "--html", "copy.html")
    for address in (root / "copy.html").as_uri(), serve(root)[0]:
        page.goto(address)
        expect(page.locator("#rows a")).to_have_text(["task002", "task001", "task003"])
        expect(page.locator("#rows canvas")).to_have_count(6)
        page.get_by_role("button", name="problem").click()
        expect(page.locator("#rows a")).to_have_text(["task001", "task002", "task003"])
        page.locator("#filter").fill("unsolved")
        expect(page.locator("#rows a")).to_have_text(["task003"])
    page.locator("#rows a").click()
    write(page, "p=lambda g:[*zip(*g)]", "✓ AC")
    assert (root / ".golf/drafts/task003.py").read_text() == "p=lambda g:[*zip(*g)]"


def test_only_the_golfer_is_answered(make_problem, serve):
    address = urlsplit(serve(make_problem(ECHO))[0])

    def status(path, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status

    query = f"?{address.query}"
    assert (address.hostname, status(f"/{query}")) == ("127.0.0.1", 200)
    assert status("/") == status("/?token=guess") == status("/socket") == 403
    assert (
        status(f"/{query}", Host="other.example") == status(f"/{query}", Origin="http://other.example") == 403
    )
    assert status(f"/statement.md{query}") == status(f"/../statement.md{query}") == 404
    with pytest.raises(InvalidStatus):
        connect(f"ws://{address.netloc}/socket{query}", origin="http://other.example", proxy=None)
