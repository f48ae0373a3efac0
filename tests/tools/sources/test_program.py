import ast
import itertools
import random
import re

import pytest

from golf_tools.rewrites.catalogue import CATALOGUE
from golf_tools.sources.program import Program
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply

VERSION = (3, 11)


def meaning(text):
    try:
        return ast.dump(ast.parse(text))
    except SyntaxError:
        return None


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "text",
    [
        "p=lambda g,k=3:-k*g or p([[x|3>>x+max(r[1:-1])for*c,x in zip(*g,r)]for r in g],k-1)",
        "def f(n:int,m):\n for i in range(n):m+=(i-1)*(2or n)if'é'<s else-i\n return m,n\nprint(f(9,9))",
    ],
)
def test_a_spliced_edit_means_what_the_printed_tree_does(text):
    program, compared = Program(text.encode(), VERSION), 0
    program.facts.random = random.Random(1)
    for rewrite in CATALOGUE:
        for edit in itertools.islice(rewrite.edits(program.facts), 40):
            printed = to_source(apply(program.tree, edit), VERSION)
            if meaning(printed) and not re.search(r"\bv\d", printed):  # a new variable gets a letter
                assert meaning(program.edited(edit)) == meaning(printed), rewrite.summary
                compared += 1
    assert compared > 100
