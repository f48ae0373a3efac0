"""Runs on a screen: watches a program's expressions, and keeps the short ones that always have their value.

The injected value is (idioms, sites, survivors). A site is (its length, what of its value is used). The
survivors, by site, are left in `_golf_out`. A site that has none listed has not been met yet.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401


def _golf_run(program):  # type: (bytes) -> None
    import builtins
    import sys

    shared = vars(builtins)
    idioms, sites, survivors = shared["_golf_in"]
    shared["_golf_out"] = survivors
    compiled = shared.setdefault("_golf_compiled", {})
    counts = [0] * len(sites)
    ordered, containers = (list, tuple, range), (list, tuple, range, set, frozenset, dict, str)
    largest, unknown = 1000, object()

    def plain(value):  # type: (Any) -> Any
        """Lists and tuples count alike. Anything that a look might change is refused."""
        kind = type(value)
        if kind in (int, bool, float, str, bytes, type(None)):
            return value
        if kind not in containers or len(value) > largest:
            raise TypeError
        if kind is dict:
            return dict(value)
        if kind not in ordered:
            return frozenset(value)
        return tuple(value if {int}.issuperset(map(type, value)) else map(plain, value))

    def used(value, use):  # type: (Any, str) -> Any
        if use == "truth":
            return bool(value)
        return frozenset(plain(value)) if use == "items" else plain(value)

    def kinds_of(value):  # type: (Any) -> list[str]
        if type(value) not in containers:
            return ["number"] * (type(value) in (int, bool, float))
        if len(value) > largest:
            return []
        first = next(iter(value), None)
        if type(first) in containers[:-1]:
            return ["container", "nested"]
        return ["container"] * (type(first) in (int, bool, float, str, type(None))) + ["text"] * (
            type(value) is str
        )

    def variables(frame):  # type: (Any) -> dict[str, Any]
        frames = [frame]
        while frames[-1].f_code.co_name.endswith(("comp>", "expr>")):
            frames.append(frames[-1].f_back)
        found = {name: value for name, value in frame.f_globals.items() if len(name) < 3}
        for each in reversed(frames):
            found.update(item for item in each.f_locals.items() if len(item[0]) < 3 and item[0][0] != ".")
        return found

    def gives(idiom, argument, use):  # type: (str, Any, str) -> Any
        try:
            if idiom not in compiled:
                compiled[idiom] = eval("lambda X:" + idiom, {})
            return used(compiled[idiom](argument), use)
        except Exception:
            return unknown

    def first_guesses(wanted, names, room):  # type: (Any, dict[str, Any], int) -> list[tuple[str, str]]
        guesses = [(repr(+wanted if type(wanted) is bool else wanted).replace(", ", ","), "")]
        if type(wanted) in (tuple, frozenset):
            guesses.append(("range(" + str(len(wanted)) + ")", ""))
        for name, value in names.items():
            guesses += [(idiom, name) for kind in kinds_of(value) for idiom in idioms[kind]]
        return [guess for guess in guesses if len(guess[0]) < room]

    def see(site, value):  # type: (int, Any) -> Any
        count = counts[site] = counts[site] + 1
        # Ever more seldom, so that an inner loop costs little.
        if (count % (1 + count // 3) and count > 3) or survivors.get(site) == []:
            return value
        room, use = sites[site]
        names = variables(sys._getframe(1))
        try:
            wanted = used(value, use)
            guesses = survivors.get(site) or first_guesses(wanted, names, room)
        except Exception:
            guesses = []
        survivors[site] = [
            (idiom, name)
            for idiom, name in guesses
            if (not name or kinds_of(names.get(name))) and gives(idiom, names.get(name), use) == wanted
        ]
        return value

    globals().update(_golf_see=see, __doc__=None)
    eval(compile(program, "program.py", "exec"), globals())
