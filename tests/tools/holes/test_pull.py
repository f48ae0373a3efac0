import http.server
import json
import os
import socket
import threading

import pytest

from golf_harness import check
from golf_tools.holes.statements import as_markdown, expanded

CLONE = {
    "config/data/holes.toml": """
['Count Up']
preamble = '<p>Count to {{ if hasSuffix .Name "(Long)" }}<b>9</b>{{ else }}3{{ end }}.'
multiset-item-delimiter = "\\n"
variants = [{ name = 'Count Up (Long)' }]
[Names]
case-fold = true
[Dice]
""",
    "config/hole-answers/count-up.txt": "1\n2\n3\n",
    "hole/fixed-tests/names.txt": "< a\n> Ann\n\n< b\n> Bob\n\n< c\n> Cy\n",
    "hole/play.go": 'case "names":\n\t\tanswers = outputMultirunTests(fixedTests(hole.ID))',
    "hole/dice.go": 'var _ = answerFunc("dice", roll)',
}


@pytest.fixture
def home(tmp_path):
    (tmp_path / "holes").mkdir()
    return tmp_path / "holes"


@pytest.fixture
def site():
    pages = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in pages else 404)
            self.end_headers()
            self.wfile.write(pages.get(self.path, "").encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", pages
        server.shutdown()


def test_holes_from_a_clone_judge_as_the_site_does(golf, make_problem, home):
    done = golf(home, "pull", "--from", make_problem(CLONE), "--json")
    hidden = {row["name"]: row["hidden"] for row in json.loads(done.stdout)["holes"]}
    assert (hidden["count-up"], hidden["names"], hidden["dice"]) == (False, False, True)
    assert check(b"for n in'312':print(n)", home / "count-up")
    assert not check(b"for n in'3122':print(n)", home / "count-up")
    assert check(b"import sys\nfor a in sys.argv[1:]:print(dict(a='ann',b='BOB',c='Cy')[a])", home / "names")
    assert not check(b"print('Ann\\nBob\\nCy')", home / "names")
    assert "Count to **9**." in golf(home, "show", "count-up-long").stdout
    assert golf(home, "score").returncode == 1


def test_a_second_pull_refreshes_and_keeps_the_golfers_files(golf, make_problem, home):
    golf(home, "pull", "Count Up", "--from", clone := make_problem(CLONE))
    own = {home / "count-up/golf.toml": "limits.time = 1\n", home / "count-up/solutions/a.py": "0"}
    for path, text in own.items():
        path.write_text(text)
    make_problem({"config/hole-answers/count-up.txt": "4\n"})
    assert "golf.toml" in golf(home / "count-up", "pull", "count-up", "--from", clone).stderr
    assert {path: path.read_text() for path in own} == own
    assert (home / "count-up/samples/answer.out").read_text() == "4\n"


def test_an_unknown_hole_gets_the_nearest_and_nothing_is_written(golf, make_problem, home):
    done = golf(home, "pull", "dice", "count-pu", "--from", make_problem(CLONE))
    assert (done.returncode, "did you mean count-up?" in done.stderr, [*home.iterdir()]) == (2, True, [])


def test_the_site_gives_statements_and_fixed_answers(golf, home, site):
    address, pages = site
    pages["/api/holes"] = json.dumps([{"id": key, "name": key, "preamble": "<p>Hi"} for key in ("π", "dice")])
    pages["/%CF%80"] = '<button class="btn orange" data-copy="3 &lt; 4">Copy Answer</button>'
    assert "1 judge as the site" in golf(home, "pull", "--site", address).stdout
    assert check(b"print('3 < 4')", home / "π")


@pytest.mark.parametrize(
    ("reply", "cause"),
    [("<html>", "not JSON"), ("{}", "no list"), ('[{"id":"../a","name":"","preamble":""}]', "folder's name")],
)
def test_a_bad_reply_gets_one_message(golf, home, site, reply, cause):
    site[1]["/api/holes"] = reply
    done = golf(home, "pull", "--site", site[0])
    assert (done.returncode, cause in done.stderr, [*home.iterdir()]) == (2, True, [])


def test_offline_it_says_so(golf, home):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = golf(home, "pull", "--site", f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert (done.returncode, "cannot be reached" in done.stderr) == (2, True)


def test_a_template_becomes_markdown():
    template = '<ul>{{ range .Map }}<li>{{ .Key }}{{- if or (eq .Key "a") }}!{{ end }} {{ index .Value 0 }}{{ end }}</ul><pre>\n 1\n</pre>'
    assert as_markdown(expanded(template, {"Map": {"a": ["<"], "b": [2]}})) == "- a! <\n- b 2\n\n```\n 1\n```"


def test_the_sites_records_are_the_sizes_to_beat(golf, home, site):
    address, pages = site
    names = ["√2", *(f"hole-{number}" for number in range(7))]
    pages["/api/holes"] = json.dumps([{"id": key, "name": key, "preamble": ""} for key in names])
    pages["/%E2%88%9A2"] = '<button data-copy="1">Copy Answer</button>'
    scores = [("bytes", 6, 6), ("bytes", 9, 4), ("chars", 20, 5)]
    rows = [
        {"hole": "√2", "lang": "python", "scoring": unit, "bytes": size, "chars": chars}
        for unit, size, chars in scores
    ]
    pages["/scores/all-holes/python/all"] = json.dumps(rows)
    golf(home, "pull", "--site", address)
    (home / "√2/solutions/a.py").write_text("print(1)")
    assert json.loads(golf(home, "show", "sqrt2", "--json").stdout)["records"] == {
        "bytes": {"size": 6, "gap": 2},
        "chars": {"size": 5, "gap": 3},
    }
    _, row, _, unsolved = golf(home, "score").stdout.splitlines()
    assert row.split()[:8] == ["√2", "8", "750", "6", "2", "8", "5", "3"]
    assert unsolved.startswith("7 unsolved")


def test_a_folder_of_programs_gives_sizes_to_beat(golf, make_problem, home, tmp_path):
    golf(home, "pull", "count-up", "--from", make_problem(CLONE))
    (home / "count-up/solutions/a.py").write_text("print('1\\n2\\n3')")
    for name, size in (("Count_Up.py", 14), ("count-up/old.py", 12), ("other.py", 1)):
        (path := tmp_path / "rival" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("0" * size)
    done = golf(home, "score", "--json", "--against", tmp_path / "rival")
    assert (json.loads(done.stdout)["problems"][0]["best"], "other.py" in done.stderr) == (12, True)


def test_names_complete_in_the_shell(golf, make_problem, home):
    golf(home, "pull", "--from", make_problem(CLONE), "count-up", "names")
    words = {"_GOLF_COMPLETE": "bash_complete", "COMP_WORDS": "golf show co", "COMP_CWORD": "2"}
    assert golf(home, env=os.environ | words).stdout.split() == ["plain,count-up"]
