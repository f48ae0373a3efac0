"""Random terminating programs, rich in the things that a minifier could reorder, merge or confuse."""

import contextlib
import io
import warnings
from textwrap import indent

NAMES = {"int": ["count", "total", "i", "e", "size"], "str": ["word", "text", "s"], "list": ["items", "row"]}
PRELUDE = """\
import math
import sys
from functools import reduce
count, total, i, e, size = 0, 3, -2, 7, 1
word = 'ab'
text = ''
s = ' x y'
items = [1, 2]
row = [5]
def noisy(value):
    print('<', value, '>')
    return value
def bump():
    global total
    total += 1
    return total
"""
# In braces: a nested expression of that type, or in capitals a variable of it.
EXPRESSIONS = {
    "int": [
        "{int} + {int}", "{int} - {int}", "{int} * {int} % 11", "{int} // {int}", "{int} % -3", "-{int}",
        "{int} + 1", "{int} - {int} - 1", "{int} & {int}", "({int} % 3) ** 2", "len({str})", "len({list})",
        "noisy({int})", "bump()", "int(input())", "{int} if {test} else {int}", "1 if {test} else 0",
        "{int} or {int}", "{int} and {int}", "sum([{int} for {INT} in {list}])", "max({int}, {int})",
        "{list}[0]", "{LIST}[len({LIST}) - 1]", "{LIST}.pop()", "math.gcd({int}, 6)", "pow({int} % 4, 2)",
        "(lambda {INT}: {int})({int})", "int({int})", "{test}", "{int} / 2", "100000 % ({int} or 7)",
        "reduce(max, {list}, 0)", "{{1: {int}, 2: {int}}}[1]", "[*{{8, {int}, 0, 16}}][0]",
    ],
    "str": [
        "{str} + {str}", "str({int})", "input()", "noisy({str})", "'%d|%s' % ({int}, {list})", "'%s' % {int}",
        "'{{}} {{}}'.format({list}, {int})", "'{{1}}{{0:>3}}'.format({int}, {str})", "{str}.strip()",
        "f'{{{INT}}} {{{STR}!r}} {{{INT}:>4}}'", "f'{{{LIST}}}{{{LIST}.pop()}}{{{INT}:.1f}}'", "{str}[0:2]",
        "' '.join(map(str, {list}))", "''.join([str({int}) for {INT} in {list}])", "' '.join({str})",
        "{str} if {test} else ''", "'yes' if {test} else {str}", "str({int}) + ' ' + str({int})",
    ],
    "list": [
        "[{int}, {int}]", "[]", "list(range(0, {int} % 3))", "{list} + {list}", "[0] * 2", "{LIST}.copy()",
        "[{int} for {INT} in {list} if {test}]", "list(map(abs, {list}))", "sorted({list})", "noisy({list})",
        "[f() for f in [lambda: {INT} for {INT} in {list}]]", "[len({STR}) for {STR} in ['a', 'b']]",
    ],
    "test": [
        "{int} == 0", "{int} != 0", "{int} >= 1", "{int} <= {int}", "not {test}", "{test} and {test}",
        "{test} or {test}", "len({list}) > 0", "{str} == ''", "{int} in {list}", "True", "{int} % 2 == 0",
        "0 < count and count < {int}", "any([{test} for {INT} in {list}])", "{int}", "{int} is None",
    ],
}  # fmt: skip
LITERALS = {
    "int": ["0", "1", "2", "10", "-1"],
    "str": ["''", "'a'", "'aaaaaaaa'", "'it\\'s\\n'", "'%'", "'{\\\\'"],
    "list": ["[3]", "[1, 2, 3]"],
    "test": ["False", "count > 0", "size < i"],
}
STATEMENTS = [
    "{INT} = {int}",
    "{INT} = {int}",
    "{STR} = {str}",
    "{LIST} = {list}",
    "{INT} += {int}",
    "pass",
    "{int}",
    "count = count + {int}",
    "row = row + {list}",
    "{LIST}.append({int})",
    "{LIST}[0] = {int}",
    "print({int}, {list})",
    "print({str})",
    "print({str}, end='')",
    "sys.stdout.write({str} + '\\n')",
    "{INT}, {INT} = {int}, {int}",
    "{INT} = 0\n{INT} = 0",
    "print(({INT} := {int}), {int})",
    "{new} = {int}\nprint({int}, {old})",
    "{new} = {list}\n{line}\nprint({old}, {int})",
    "{new} = {int}\n{INT} = {int}\n{INT} += {old} + {int}",
    "{new} = {INT}\n{line}\nprint({old}, {old})",
    "{new} = {str}\n{LIST}.append(len({old}))",
    "{new} = 5\n{line}\nprint({old} + {old})",
    "{new} = []\nfor {INT} in range(3):\n if {test}:\n  {old}.append({int})\nprint({old})",
    "{new} = 0\nfor k in range(3):\n {old} += {int}\nprint({old})",
    "if i > size:\n size = i",
    "{new} = [False] * 2\n{old}[{int} % 2 > 0] = True\nif {old}[0]:\n{block}",
    "if {test}:\n total += 2",
    "{new} = [[], [1]]\n{old}[count % 2].append({int})\nprint({old})",
    "print(i == 1 or i == -2)",
    "if {test}:\n{block}",
    "if {test}:\n{block}\nelse:\n{block}",
    "if {test}:\n if {test}:\n  print(1)",
    "if {test}:\n count = {int}\nelif {test}:\n count = {int}\nelse:\n count = {int}",
    "if {test}:\n print({str})\nelse:\n print({int})",
    "for {INT} in tuple({list})[:3]:\n{block}",
    "for _ in range({int} % 3):\n if {test}:\n  continue\n{block}",
    "for {INT} in [1, 2]:\n if {test}:\n  print(2)\n  break\n{block}\nelse:\n{block}",
    "try:\n{block}\nexcept (ZeroDivisionError, IndexError, NameError):\n{block}",
    "def {new}({INT}, other=2):\n return {int} + other\nprint({int}, {old}({int}))",
    "def {new}(count, word):\n if {test}:\n  return {int}\n return {int}\nprint({old}({INT}, word={str}))",
    "def {new}(i, size):\n return {int}\nprint({old}({INT}, 3), {old}({int}, {int}))",
    "def {new}(count, i, word, row):\n{block}\n return {int}\n{INT} = {old}({int}, 1, {str}, {list})",
    "def {new}():\n count = i = e = size = 1\n word = 'w'\n{block}\n if {test}:\n  return\n{block}\n{old}()",
    "def {new}():\n got = yield 1\n print({INT}, got)\n yield {int}\nfor {INT} in {old}():\n{block}",
    "class {new}:\n limit = 4\n def __init__(self, start):\n  self.held = start\n def step(self):\n"
    "  return self.held + self.limit + {int}\nprint({old}({int}).step())",
]
# What a program can observe beyond its values: names, order of errors, laziness, the order of a set.
STATEMENTS += [
    "print('%.2f' % (({int}) ** 0.5) if i > 0 else '{{:.2f}}'.format(({int}) ** 0.5))",
    "def {new}(n):\n return n + {int}\nprint(repr([{old}][0]).split()[1].split('.')[-1], {old}(1))",
    "def {new}(n):\n row.append(n)\n return row\nprint(' '.join(map(str, map({old}, [1, 2]))))",
    "try:\n print(f'value: {{10 ** (4400 * ({INT} % 2))}}')\nexcept ValueError:\n print('long')",
    "try:\n print('code ' + str({int}) + ' ' + {str} + str({list}[1]))\nexcept IndexError:\n print('short')",
    "{new} = iter({list})\nprint(list(map(lambda k: sum([next({old}) for _ in range(2)]), range(3))))",
    "{new} = iter({list})\ndef take():\n t = 0\n for _ in 'ab':\n  t += int(next({old}))\n return t\n"
    "print([*iter(take, 99)])",
    "{new} = dict.fromkeys([40, 8, 17, 33, 64, 100, 3, 72, {int}])\nprint(set({old}.keys()))",
    "{new} = set([40, 8, 17, 33, 64, 100, 3])\n{old}.discard(3)\nprint(set(list({old})), len({old}))",
    "{new} = enumerate(int(w) for w in '4 x 9'.split())\nfor _ in range(3):\n try:\n  print(next({old}))\n"
    " except (ValueError, StopIteration):\n  print('bad')",
    "class {new}:\n def __iter__(self):\n  return iter({list})\n def __len__(self):\n  return noisy(2)\n"
    "print([k for k in {old}()], list({old}()), sum([k for k in {old}()]))",
    "class {new}:\n def __eq__(self, other):\n  return noisy(1)\n def __str__(self):\n  return noisy('s')\n"
    "print(not {old}() == {int}, {old}() is None, 'a ' + str({old}()), '%s %s' % ({old}(), {int}))",
    "print(max([noisy(k) for k in [1, {str}, 2]]))", "{INT}, {INT} = [noisy(k) for k in {list}]",
    "def {new}(k):\n def inner():\n  k\n  return eval('k + 1')\n return inner()\nprint({old}({int}))",
    "import contextlib, io\nfrom sys import stdout\nwith contextlib.redirect_stdout(io.StringIO()):\n"
    " stdout.write(str({int}) + '\\n')",
    "from functools import partial\ndef {new}(left, right):\n return left - right\n"
    "print(partial({old}, right={int})(1))",
    "from collections import defaultdict\n{new} = defaultdict(int)\ncount = {old}[{int}]\n"
    "print(len({old}), count)",
    "try:\n {new} = {int} + {str}\nexcept TypeError as error:\n print(error)",
]  # fmt: skip


class _Writer:
    """Fills the braces of one template."""

    def __init__(self, random, depth):
        self.random, self.depth = random, depth
        self.fresh = f"name{random.randrange(1000)}_{depth}"

    def __getitem__(self, key):
        choice = self.random.choice
        inner = _Writer(self.random, self.depth + 1)
        if key in ("new", "old"):
            return self.fresh
        if key.isupper():
            return choice(NAMES[key.lower()])
        if key == "block":
            return indent("\n".join(inner["line"] for _ in range(self.random.randint(1, 2))), " ")
        if key == "line":
            return choice(STATEMENTS if self.depth < 3 else STATEMENTS[:18]).format_map(inner)
        if self.random.random() < 0.35 + self.depth / 9:
            return choice(NAMES.get(key, []) + LITERALS[key])
        return "(" + choice(EXPRESSIONS[key]).format_map(inner) + ")"


def random_program(random):
    lines = [_Writer(random, 0)["line"] for _ in range(random.randint(1, 5))]
    shown = random.sample([name for names in NAMES.values() for name in names], 3)
    return PRELUDE + "\n".join(lines) + f"\nprint({', '.join(shown)})\n"


def _leave(status=None):
    raise SystemExit(status)


def behaviour(source):
    """What a generated program prints, and whether it ends in an error."""
    lines = iter(range(-1, 10**6))
    names = {"__name__": "__main__", "input": lambda: str(next(lines)), "exit": _leave}
    with contextlib.redirect_stdout(io.StringIO()) as output, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        code = compile(source, "program", "exec")
        try:
            exec(code, names)
        except SystemExit:
            pass
        except Exception:
            return output.getvalue(), "error"
    return output.getvalue(), "done"
