"""Runs on a screen, in a Python as old as 2.7: executes a program whose holes answer from a table.

A state is (hole, values of its terminals). The injected value is (table of states, default for each hole,
most evaluations); the states met are left in `_golf_out`, each with the value that it was given.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401


def _golf_run(program):  # type: (bytes) -> None
    import sys

    shared = vars(sys.modules.get("builtins") or sys.modules["__builtin__"])
    table, defaults, limit = shared["_golf_in"]
    met = []  # type: list[object]
    shared["_golf_out"] = met
    known = set()  # type: set[object]
    count = [0]
    integers = (bool, int, type(2**64))
    most_states = 3000

    def number(value):  # type: (object) -> object
        if type(value) in integers or (type(value) is float and value - value == 0):
            return value
        return None

    def read(getter):  # type: (Any) -> object
        try:
            return number(getter())
        except Exception:
            return None

    def shape(value):  # type: (object) -> int
        """As terminals.Shape. Exact types only: looking into anything else might change it."""
        names = ("bool int long float", "str unicode", "list tuple bytes range", "set frozenset dict")
        return sum([code for code, row in enumerate(names, 1) if type(value).__name__ in row.split()])

    def state(hole, *getters):  # type: (int, Any) -> object
        count[0] += 1
        if count[0] > limit:
            raise SystemExit("too many evaluations")
        return hole, tuple([read(getter) for getter in getters])

    def answer(key, *original):  # type: (Any, object) -> object
        if key in table:
            value = table[key]
        elif original:
            value = original[0]
        else:
            # (lowest, how many) asks for scattered values, which steer into more states than one does.
            value = defaults[key[0]]
            if type(value) is tuple:
                value = value[0] + hash((count[0], tuple([part or 0 for part in key[1]]))) % 1009 % value[1]
        if len(known) < most_states and key not in known:
            known.add(key)
            met.append((key, number(value)))
        return value

    if shared.get("_golf_code", (None,))[0] != program:
        shared["_golf_code"] = program, compile(program, "program.py", "exec")
    globals().update(_golf_state=state, _golf_answer=answer, _golf_shape=shape, __doc__=None)
    eval(shared["_golf_code"][1], globals())
