import ast
import contextlib
import io
import random

import pytest

from golf_harness import check
from golf_tools.analysis.facts import Facts
from golf_tools.rewrites.text.dictionary import text_by_dictionary
from golf_tools.shrink.tokens import Mutator
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply


@pytest.mark.filterwarnings("ignore:.*invalid escape")
def test_every_dictionary_form_gives_the_text_back():
    rng = random.Random(1)
    words = ["the miller ", "100% ", "{sic} ", "caf\xe9 ", "it's\n", '"so"\\', "grain and "]
    for _ in range(5):
        text = "".join(rng.choices(words, k=40))
        facts = Facts(ast.parse(f"print({text!r})"), (3, 11), True)
        (node,) = facts.of_type(ast.Constant)
        forms = [each if isinstance(each, dict) else {node: each} for each in text_by_dictionary(node, facts)]
        sources = [to_source(apply(facts.tree, edit), (3, 11)) for edit in forms]
        assert min(map(len, sources)) < len(text)
        for source in sources:
            with contextlib.redirect_stdout(io.StringIO()) as output:
                exec(source, {})
            assert output.getvalue() == f"{text}\n"


def test_token_mutations_borrow_from_a_donor():
    mutator = Mutator(b"print(a+b)", [b"x=divmod(a,b)"], random.Random(1))
    assert any(b"divmod" in mutator.variant() for _ in range(2000))


def test_dead_statements_go_and_ties_are_right(golf, make_problem):
    start = "a=input()\nb=input()\nprint(a==b)\nc=[a,b]\nc.sort()\nc.pop()\n"
    cases = "def every_case():\n    return ['1\\n1\\n', '1\\n2\\n', '2\\n1\\n']"
    root = make_problem({"reference.py": start, "cases.py": cases})
    done = golf(root, "shrink", "reference.py", "--time", 3, "--ties", 2)
    assert "sort" not in done.stdout and "pop" not in done.stdout
    for tie in done.stderr.split("As short:\n    ")[1:]:
        source = tie.splitlines()[0].encode()
        assert len(source) == len(done.stdout) and check(source, root)
