"""Each safe rewrite is specified by what it makes of a program."""

import ast

import pytest

from golf_tools.analysis.facts import Facts
from golf_tools.rewrites.catalogue import CATALOGUE, edits
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply, walk

VERSION = (3, 11)
SAFE = {rewrite.name: rewrite for rewrite in CATALOGUE if rewrite.safe}

# fmt: off
EXAMPLES = [
    ("drop_idle_statements", '"doc";pass;f()', "f()"),
    ("drop_main_guard", 'if __name__=="__main__":f()', "f()"),
    ("decide_constant_test", "if 0:f()\nelse:g()", "g()"),
    ("drop_unreachable", "def f():return 1;g()", "def f():return 1"),
    ("drop_last_jump", "for a in b:f();continue", "for a in b:f()"),
    ("drop_empty_else", "if a:f()\nelse:pass", "if a:f()"),
    ("drop_unread_variable", "a=f()", "f()"),
    ("drop_unused_definition", "def f():f()\ng()", "g()"),
    ("drop_unused_member", "class A:\n def spare(s):0\nA()", "class A:0\nA()"),
    ("drop_unused_import", "import os,re;re", "import re;re"),
    ("drop_needless_declaration", "def f():global a;return a", "def f():return a"),
    ("drop_object_base", "class A(object):0", "class A:0"),
    ("raise_the_class", "raise ValueError()", "raise ValueError"),
    ("drop_annotations", "def f(a:int)->int:b:int=a", "def f(a):b=a"),
    ("drop_future_import", "from __future__ import division;f()", "f()"),
    ("inline_constant", "a=5;f(a,a)", "f(5,5)"),
    ("inline_single_use", "a=input();print(a)", "print(input())"),
    ("inline_class_constant", "class A:PINS=5\nf(A.PINS)", "class A:0\nf(5)"),
    ("split_assignment", "a,b=0,0", "a=b=0"),
    ("chain_assignments", "a=0;b=f();c=0", "a=c=0;b=f()"),
    ("augment_assignment", "a=1;a=a+2", "a=1;a+=2"),
    ("extend_in_place", "a=[];a.append(f())", "a=[];a+=f(),"),
    ("unpack_into_list", "a=[*b]", "*a,=b"),
    ("unbracket_target", "[a,b]=c", "a,b=c"),
    ("inline_function", "def f(a):g(a);return a\nprint(f(h()))", "a=h();g(a);print(a)"),
    ("inline_lambda", "f=lambda a:a+1;g(f(2))", "g(2+1)"),
    ("def_to_lambda", "def f(a):return a", "f=lambda a:a"),
    ("pass_by_position", "def f(a):0\nf(a=1)", "def f(a):0\nf(1)"),
    ("push_negation", "if not a==b:f()", "if a!=b:f()"),
    ("swap_branches", "a if not b else c", "c if b else a"),
    ("if_to_conditional", "if a:b=1\nelse:b=2", "b=1if a else 2"),
    ("factor_conditional", "print(a)if b<1 else print(c)", "print(a if b<1else c)"),
    ("if_to_operator", "if a:f()", "a and f()"),
    ("if_to_product", "a=1\nif a>0:a+=5", "a=1;a+=5*(a>0)"),
    ("merge_tests", "if a:\n if b:c=1", "if a and b:c=1"),
    ("hoist_common_ending", "if a:b=1;f()\nelse:c=1;f()", "if a:b=1\nelse:c=1\nf()"),
    ("drop_else_after_jump", "if a:raise b\nelse:f()", "if a:raise b\nf()"),
    ("jump_to_else", "for a in b:\n if a==c:continue\n d=a", "for a in b:\n if a!=c:d=a"),
    ("drop_loop_else", "for a in b:f()\nelse:g()", "for a in b:f()\ng()"),
    ("break_to_test", "while 1:\n if a==b:break\n f()", "while a!=b:f()"),
    ("loop_to_comprehension", "a=[]\nfor b in c:a.append(-b)", "a=[-b for b in c]"),
    ("repeat_without_range", "for a in range(int(b)):f()", 'for a in"x"*int(b):f()'),
    ("running_extreme", "if a>b:b=a", "b=max(b,a)"),
    ("fold_constants", "f(2*3)", "f(6)"),
    ("spell_constant", "f(1000000007)", "f(10**9+7)"),
    ("tighten_comparison", "len(a)>=3", "len(a)>2"),
    ("chain_comparisons", "a<b and b<c", "a<b<c"),
    ("logic_to_bits", "a=b=1>0;f(a and b)", "a=b=1>0;f(a&b)"),
    ("swap_operands", 'if a=="b":0', 'if"b"==a:0'),
    ("conditional_to_arithmetic", 'f("a"if len(b)>1 else"")', 'f("a"*(len(b)>1))'),
    ("shorten_sequence", 'for a in["b","c"]:0', 'for a in"bc":0'),
    ("drop_intermediate_list", "sum([-a for a in b])", "sum(-a for a in b)"),
    ("comprehension_to_map", "[int(a)for a in b]", "[*map(int,b)]"),
    ("display_for_call", "list(a)", "[*a]"),
    ("default_argument", "range(0,a)", "range(a)"),
    ("power_operator", "pow(a,b)", "a**b"),
    ("needless_strip", "input().strip().split()", "input().split()"),
    ("needless_strip_of_number", "int(input().strip())", "int(input())"),
    ("needless_int", "int(len(a))", "len(a)"),
    ("truth_of_number", "if int(a)!=0:0", "if int(a):0"),
    ("truth_of_container", "if len(input())>0:0", "if input():0"),
    ("truth_of_length", "if len(a)>0:0", "if len(a):0"),
    ("truth_of_string", 'if input()!="":0', "if input():0"),
    ("truth_of_constant", "while True:0", "while 1:0"),
    ("needless_conditional", "True if a in b else False", "a in b"),
    ("conditional_to_or", "a if a else b", "a or b"),
    ("increment_by_inversion", "(len(a)+1)*2", "-~len(a)*2"),
    ("sum_by_inversion", "len(a)-len(b)-1", "len(a)+~len(b)"),
    ("regroup_integers", "1+(len(a)+2)", "1+len(a)+2"),
    ("regroup_strings", '"a"+(input()+"b")', '"a"+input()+"b"'),
    ("slice_defaults", "a[0:b]", "a[:b]"),
    ("last_item", "a=input();a[len(a)-1]", "a=input();a[-1]"),
    ("copy_by_slice", "a=[];a.copy()", "a=[];a[:]"),
    ("infinity", 'float("inf")', "2e308"),
    ("reverse_by_slice", '"".join(reversed(input()))', "input()[::-1]"),
    ("iterate_by_slice", "for a in reversed(input()):0", "for a in input()[::-1]:0"),
    ("iterate_over_keys", "a={};sorted(a.keys())", "a={};sorted(a)"),
    ("search_keys", "a={};b in a.keys()", "a={};b in a"),
    ("count_by_sum", "sum(1 for a in b if a in c)", "sum(a in c for a in b)"),
    ("equalities_to_membership", "a==1 or a==2 or a==5", "a in(1,2,5)"),
    ("shorten_cache", "import functools as f;f.lru_cache(None)", "import functools as f;f.cache"),
    ("flags_to_numbers", "a=[False]*2;a[b]=True\nif a[0]:0", "a=[0]*2;a[b]=1\nif a[0]:0"),
    ("results_to_numbers", "def f():return True\nif f():0", "def f():return 1\nif f():0"),
    ("options_to_numbers", "sorted(a,reverse=True)", "sorted(a,reverse=1)"),
    ("shortest_formatting", '"{}:{}".format(a,b)', 'f"{a}:{b}"'),
    ("shorten_format_spec", 'f"{len(a):>3d}"', 'f"{len(a):3}"'),
    ("let_print_format", 'print(" ".join(map(str,a)))', "print(*a)"),
    ("write_to_print", 'import sys;sys.stdout.write(input()+"\\n")', "import sys;print(input())"),
    ("import_members", "import math;math.gcd;math.gcd", "from math import*;gcd;gcd"),
    ("import_module", "from os import getcwd;getcwd", "import os;os.getcwd"),
    ("import_as", "import heapq;heapq;heapq", "import heapq as a;a;a"),
    ("merge_imports", "import os;import re", "import os,re"),
    ("do_without_sys", "import sys;sys.stdin.read().split()", "import sys;open(0).read().split()"),
    ("alias_call", "int(input()),int(input()),int(input())", "a=lambda:int(input());a(),a(),a()"),
    ("alias_builtin", "print;print;print", "a=print;a;a;a"),
    ("alias_constant", 'f("word","word")', 'a="word";f(a,a)'),
    ("alias_method", "b=[];b.append(1);b.append(2)", "b=[];a=b.append;a(1);a(2)"),
    ("alias_starred_name", "from math import*;factorial;factorial", "from math import*;a=factorial;a;a"),
]
# fmt: on


def results(name, source, bold=False):
    facts = Facts(ast.parse(source), VERSION, bold)
    return [apply(facts.tree, edit) for edit in edits(SAFE[name], facts)]


@pytest.mark.parametrize(("name", "before", "after"), EXAMPLES, ids=[row[0] for row in EXAMPLES])
def test_example(name, before, after):
    trees = results(name, before)
    assert after in [to_source(tree, VERSION) for tree in trees]
    assert all(len(set(walk(tree))) == len(walk(tree)) for tree in trees), "a node appears twice"


def test_every_safe_rewrite_has_an_example():
    own = {name for name, rewrite in SAFE.items() if "tricks" not in rewrite.propose.__module__}
    assert own == {name for name, _, _ in EXAMPLES}


def test_bold_facts_drop_the_guards_that_an_oracle_replaces():
    assert not results("tighten_comparison", "a>=3")
    assert [to_source(tree, VERSION) for tree in results("tighten_comparison", "a>=3", bold=True)] == ["a>2"]


def test_an_edit_leaves_the_old_tree_alone():
    facts = Facts(ast.parse("a=input();print(a)"), VERSION)
    before = ast.dump(facts.tree)
    (edit,) = edits(SAFE["inline_single_use"], facts)
    assert ast.dump(apply(facts.tree, edit)) != before == ast.dump(facts.tree)
