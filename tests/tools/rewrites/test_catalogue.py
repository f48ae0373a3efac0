"""Each trick that needs the oracle, specified by a program before it and one that it proposes."""

# ruff: noqa: E501  (one example a row)

import ast
from pathlib import Path

import pytest

from golf_harness.running.syntax import parse_quietly
from golf_tools.analysis.facts import Facts
from golf_tools.rewrites.catalogue import CATALOGUE, edits
from golf_tools.syntax.literals import UnprintableError
from golf_tools.syntax.printer import to_source
from golf_tools.syntax.trees import apply

ROOT = Path(__file__).parents[3]
VERSION = (3, 11)
TRICKS = {trick.name: trick for trick in CATALOGUE if ".tricks_" in trick.propose.__module__}
POINT = "class P:\n x:int\n y:int\n def __sub__(a,b):return P(a.x-b.x,a.y-b.y)\n"

EXAMPLES = [
    # Functions
    ("inline_statements", "def f():yield 1\nprint(*f())", "v1=[];v1+=1,;print(*v1)"),
    ("map_over_parts", "a,b=s.split();f(int(a),int(b))", "a,b=map(int,s.split());f(a,b)"),
    ("map_over_parts", "a,b=s;t=f(a)+f(b)", "t=sum(map(f,s))"),
    ("inline_into_loop", "def f(x):g(x);return x\nprint(sum(map(f,a)))", "v0=0\nfor v1 in a:g(v1);v0+=v1\nprint(v0)"),
    ("inline_statements", "def f(n):\n if n:return 1\n return 2\nprint(f(k))", "if k:print(1)\nelse:print(2)"),
    ("inline_statements", "def f(n):n+=1;return n*n\nn=f(k)", "v0=k;v0+=1;n=v0*v0"),
    ("inline_statements", "def f():\n for x in a:\n  if x:return x\n return 0\nprint(f())", "for v0 in a:\n if v0:print(v0);break\nelse:print(0)"),
    ("inline_statements", "def f():\n if a:return\n return b\nx=f()\nif x is None:p()\nelse:q(x)", "if a:p()\nelse:x=b;q(x)"),
    ("inline_expression_function", "f=lambda x,y=2:x*y\nprint(f(f(a),3))", "print(a*2*3)"),
    ("generator_to_list", "def f():yield 1;yield from a", "def f():v0=[];v0+=1,;v0+=a;return v0"),
    ("branches_to_lambda", "def f(n):\n m=n+1\n if m:return a\n return b", "f=lambda n:a if n+1 else b"),
    ("cheaper_cache", "from functools import cache\n@cache\ndef f(n):return g(n)", "def f(n,v0={}):\n if n not in v0:v0[n]=g(n)\n return v0[n]"),
    ("drop_parameter", "f=lambda a,b:a+b\nf(x,1);f(x,2)", "f=lambda b:x+b\nf(1);f(2)"),
    ("return_to_exit", "def f():return", "def f():exit()"),
    # Classes
    ("enum_to_values", "class E(Enum):A=5;B=7\nf(E.A.value,E(x),*E)", "f(5,x,*(5,7))"),
    ("record_to_complex", "class P:x:0;y:0;n=lambda p:p.x\nP(a,b).n()", "def v0(p):return p.real\nv0(a+b*1j)"),
    ("class_to_variables", "class C:\n def __init__(s):s.n=0\nc=C();print(c.n)", "def v0():global v1;v1=0\nv0();print(v1)"),
    ("record_to_tuple", "from collections import namedtuple\nP=namedtuple('P','x y');p=P(y=1,x=2)._replace(y=3);p.y", "p=(2,1)[0],3;p[1]"),
    ("record_to_tuple", POINT + "(p-q).x", "def v0(a,b):return a[0]-b[0],a[1]-b[1]\nv0(p,q)[0]"),
    ("record_to_complex", POINT + "(P(a,b)-q).y", "(a+b*1j-q).imag"),
    # Variables
    ("keep_sequence_whole", "a,b=f();g(a,b);h(a:=1)", "v0=f();g(*v0);h(a:=1)"),
    ("undo_alias", "p=print;p(a);p(b)", "print(a);print(b)"),
    ("inline_variable", "x=a+b;f(x,x);x=2;f(x)", "f(a+b,a+b);x=2;f(x)"),
    ("inline_variable", "x*=3;x+=y", "x=x*3+y"),
    ("assign_at_first_use", "x=f();g(x,x)", "g(x:=f(),x)"),
    ("walrus_to_statement", "g(x:=f(),x)", "x=f();g(x,x)"),
    ("extract_variable", "f(a[i]+1);g(a[i]+1)", "v0=a[i]+1;f(v0);g(v0)"),
    ("reuse_variable", "n=len(a);f(len(a))", "n=len(a);f(n)"),
    ("assign_singly", "q,r=divmod(a,b)", "q=a//b;r=a%b"),
    ("join_assignments", "a=0;f();b=0", "a=b=0;f()"),
    ("unpack_indexed_variable", "p=f();g(p[0],p[1])", "v0,v1=f();g(v0,v1)"),
    ("keep_sequence_whole", "a,b=f();g(a,b);h(b)", "v0=f();g(*v0);h(v0[1])"),
    ("update_in_place", "y=x+d;f(y)", "x+=d;f(x)"),
    ("spell_out_update", "s+=c", "s=c+s"),
    # Branches
    ("jump_to_conditional", "if a<b:x+=1\nif a>c:x+=2", "x+=[(a>c)*2,1][a<b]"),
    ("short_circuit_to_if", "a<b and(x:=y)", "x=[x,y][a<b]"),
    ("match_to_if", "match x:\n case 1|2:f()\n case _:g()", "if x in(1,2):f()\nelse:g()"),
    ("respell_choice", "[b,a][x<y]", "x<y and a or b"),
    ("choice_to_lookup", "'0' if r<1 else '+' if r<2 else '-'", "'0+-'[r]"),
    ("dispatch_to_eval", "if o=='+':r=a+b\nelif o=='-':r=a-b", "r=eval(f'{a}{o}{b}')"),
    ("fallback_by_or", "0 if n==0 else s", "s or 0"),
    ("merge_branches", "if c:f(a,1)\nelse:f(a,2)", "f(a,1 if c else 2)"),
    ("merge_branches", "if c:x+=2\nelif d:x-=1", "x+=2 if c else -(1 if d else 0)"),
    ("narrow_conditional", "a+b+c if t else b+d", "b+(a+c if t else d)"),
    ("hoist_from_branches", "if c:f();g()\nelse:h();g()", "if c:f()\nelse:h()\ng()"),
    ("jump_to_conditional", "for x in a:\n if x<1:continue\n f(x)", "for x in a:\n if x>=1:f(x)"),
    ("reshape_if", "if a:f()\nelif b:f()", "if a or b:f()"),
    ("if_to_short_circuit", "if a<b:f()", "a<b==f()"),
    ("swap_conditional", "a if n==0 else b", "b if n else a"),
    ("conditional_to_index", "a if x<y else b", "[b,a][x<y]"),
    ("chain_to_table", "a if c=='+' else b if c=='-' else d", "[a,b,d]['+-'.find(c)]"),
    ("open_condition", "not(a<b or c)", "a>=b and not c"),
    ("join_conditions", "a<b and c>b", "a<b<c"),
    # Conditions
    ("sentinel_for_none", "b=None\nif b is None or x>b:b=x", "b=-9\nif x>b:b=x"),
    ("truth_test", "len(a)>2", "a[2:]"),
    ("quantifier", "sum(1 for x in a if x>2)", "sum(x>2 for x in a)"),
    ("number_from_test", "5 if c else 2", "2+c*3"),
    ("membership_in_text", "c in ('a','e')", "c in 'ae'"),
    # Arithmetic
    ("collect_terms", "22+a+b-31+a", "a*2+b-9"),
    ("reduce_modulo", "(6*a+b%7+11)%7", "(b-a-3)%7"),
    ("shift_variable", "d=a+22;f(d>31,d-22)", "d=a;f(d>9,d)"),
    ("shorter_number", "1048576", "4**10"),
    ("complement", "(n+1)*2", "-~n*2"),
    ("algebra", "a*b+a*c", "a*(b+c)"),
    ("operator_for_function", "if v>m:m=v", "m=max(v,m)"),
    ("complex_arithmetic", "z.real**2+z.imag**2", "abs(z)**2"),
    # Data
    ("do_without_module", "from heapq import*\nheappush(h,x);f(heappop(h))", "h.append(x);f(h.sort()or h.pop(0))"),
    ("count_on_demand", "from collections import*\nc=Counter(s);f(c[x])", "c=s;f(c.count(x))"),
    ("build_backwards", "s+=c;f(s[::-1])", "s=c+s;f(s)"),
    ("operator_for_method", "a.append(x)", "a+=x,"),
    ("cheaper_call", "reversed(a)", "a[::-1]"),
    ("cheaper_container", "from collections import deque\nq=deque([s]);f(q.popleft())", "q=[s];f(q.pop(0))"),
    ("cheaper_container", "a=[];a.append(c);f(''.join(a))", "a='';a+=c;f(a)"),
    ("table_to_text", "[(65,66),(67,68)]", "b'AB CD'.split()"),
    ("table_to_text", "[(500,'D'),(400,'CD')]", "zip([500,400],'D CD'.split())"),
    ("other_brackets", "x=[a,b]", "x=a,b"),
    ("lookup_to_slice", "['no','yes'][c]", "'nyoe s'[c::2]"),
    ("dict_from_text", "{'a':65,'b':70,'c':66,'d':67}", "dict(zip('abcd',b'AFBC'))"),
    # Loops
    ("peel_accumulation", "t=0\nfor x in a:f(x);t+=x", "t=sum(a)\nfor x in a:f(x)"),
    ("walk_growing_list", "q=s,\nwhile q:x,*q=q;q+=g[x]", "q=[s]\nfor x in q:q+=g[x]"),
    ("compute_in_table", "for i,j in(0,1),(-1,0):p=x+i,y+j;f(p)", "for p in(x,y+1),(x-1,y):f(p)"),
    ("try_every_divisor", "s=1;d=2\nwhile d*d<n:s+=(n%d<1)*(d+n//d);d+=1", "s=sum(d*(n%d<1)for d in range(1,n))"),
    ("range_to_repetition", "for i in range(n):f()", "for i in [0]*n:f()"),
    ("loop_to_exec", "for i in range(n):f()", "exec('f();'*n)"),
    ("exec_to_loop", "exec('f();'*n)", "for v0 in [0]*n:f()"),
    ("loop_over_items", "[a[i]*2 for i in range(len(a))]", "[v0*2 for v0 in a]"),
    ("reindex_loop", "for i in range(1,n+1):f(a[i-1],i)", "for i in range(n):f(a[i],i+1)"),
    ("unpack_in_target", "[all(b[i]==p for i in l)for l in L]", "[p==b[v0]==b[v1]==b[v2]for v0,v1,v2 in L]"),
    ("flatten_loops", "for i in range(h):\n for j in range(w):f(i,j)", "for v0 in range(h*w):f(v0//w,v0%w)"),
    ("fuse_loops", "for x in a:f(x)\nfor y in a:g(y)", "for x in a:f(x);g(x)"),
    ("for_to_while", "for i in range(n):f(t[2*i+1],t[2*i+2])", "while t[1:]:f(t[1],t[2]);t=t[2:]"),
    ("while_to_for", "i=2\nwhile i<=n:f(i);i+=1", "for i in range(2,n+1):f(i)"),
    ("walk_growing_list", "while q:x=q.pop();q+=g[x]", "for x in q:q+=g[x]"),
    ("simpler_loop", "if c:\n for x in a:f(x)", "for x in a*c:f(x)"),
    ("step_in_test", "while 1:\n x=f()\n if not x:break\n g(x)", "while x:=f():g(x)"),
    ("gather_loop", "t=0\nfor x in a:\n if x>2:t+=x*x", "t=sum(x*x for x in a if x>2)"),
    ("gather_loop", "f=0\nfor x in a:\n if x>2:f=1;break", "f=any(1 for x in a if x>2)"),
    ("loop_to_expression", "for x in a:print(x)", "print(*a)"),
    ("split_loop", "for x in a:f(x);g(x)", "for x in a:f(x)\nfor x in a:g(x)"),
    ("comprehension_to_loop", "print(sum(f(x)for x in a))", "v0=0\nfor x in a:v0+=f(x)\nprint(v0)"),
    ("consume_where_made", "a+=b,\nfor x in a:f(x)", "f(b)"),
    # Input and output
    ("unroll_arguments", "for i in range(2):print(b[3*i:3*i+3])", "print(b[:3],b[3:6])"),
    ("choice_of_text", "[f'{n} |',' %s |'%n][n<10]", "'%2d |'%n"),
    ("choice_of_text", "f'{a} cat' if c else f'{a} dog'", "'%s %s'%(a,['dog','cat'][c])"),
    ("loop_over_lines", "r=open(0).readline\nfor i in range(int(r())):f(r())", "for v0 in [*open(0)][1:]:f(v0)"),
    ("read_directly", "for l in sys.stdin:f(l)", "for l in open(0):f(l)"),
    ("loop_over_lines", "n=int(input())\nfor i in range(n):f(input())", "for v0 in [*open(0)][1:]:f(v0)"),
    ("read_until_crash", "for i in range(int(input())):f(input())", "input()\nwhile 1:f(input())"),
    ("convert_all_at_once", "w=iter(s.split());f(int(next(w)))", "w=map(int,s.split());f(next(w))"),
    ("unpack_for_next", "for i in r:a=next(w);f(a,next(w))", "while w:a,v0,*w=w;f(a,v0)"),
    ("print_unpacked", "print(' '.join(map(str,a)))", "print(*a)"),
    ("pad_by_format", "' '*(n<10)+str(n)", "'%2d'%n"),
    ("other_formatting", "f'{a:02}:{b}'", "'%02d:%s'%(a,b)"),
    ("print_arguments", "print(f'{x:.9f} {y:.9f}')", "print(x,y)"),
    ("merge_prints", "print(a);print(b)", "print(a,b)"),
    ("unroll_arguments", "print(*[a[i+1]for i in range(2)])", "print(a[1],a[2])"),
    # Mutations
    ("delete_statement", "f();g()", "g()"),
    ("delete_operand", "f(abs(a))", "f(a)"),
    ("delete_item", "sorted(a,key=f)", "sorted(a)"),
    ("move_statement", "for x in a:\n if x:f()\n g()", "for x in a:\n if x:f()\ng()"),
    ("move_statement", "f();g()", "g();f()"),
    ("replace_by_variable", "n=g();f(len(a))", "n=g();f(n)"),
    ("merge_variables", "a=0;f(a);b=0;g(b)", "a=0;f(a);g(a)"),
    ("change_constant", "100", "99"),
    ("change_operator", "a//b", "a/b"),
    ("regroup", "a*(b//c)", "a*b//c"),
    ("change_comparison", "a>=10", "a>9"),
    ("reorder_items", "a and b", "b and a"),
]  # fmt: skip


def proposals(name, tree, version=VERSION):
    found = set()
    for edit in edits(TRICKS[name], Facts(tree, version, bold=True)):
        try:
            found.add(to_source(apply(tree, edit), version))
        except UnprintableError:
            continue
    return found


@pytest.mark.parametrize(("name", "before", "after"), EXAMPLES, ids=[row[0] for row in EXAMPLES])
def test_trick_proposes_its_example(name, before, after):
    assert to_source(ast.parse(after), VERSION) in proposals(name, ast.parse(before))


def test_every_trick_has_an_example_and_needs_the_oracle():
    assert {name for name, _, _ in EXAMPLES} == set(TRICKS)
    assert not any(trick.safe for trick in TRICKS.values())


def test_no_walrus_is_proposed_before_python_3_8():
    for name, before, _ in EXAMPLES:
        if ":=" not in before:
            assert not any(":=" in source for source in proposals(name, ast.parse(before), (3, 7)))


@pytest.mark.parametrize(
    "problem", sorted((ROOT / "benchmarks/corpus").glob("*/")), ids=lambda path: path.name
)
def test_tricks_run_on_real_programs_and_leave_their_trees_alone(problem):
    for program in ("reference.py", "solutions/par.py"):
        tree = parse_quietly((problem / program).read_bytes())
        before = ast.dump(tree)
        assert sum(len(proposals(name, tree)) for name in TRICKS) > 100
        assert ast.dump(tree) == before
