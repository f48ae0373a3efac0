"""Runs on a screen, in a Python as old as 2.7: executes a program whose sites report what they hold.

The injected value is a plan, as `probe.Plan` describes it. A state is a site's number and the values of its
terminals. The states met are left in `_golf_out`, each with the value that the site had, and so is what
the gauges noted.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401


def _golf_run(program):  # type: (bytes) -> None
    import copy
    import marshal
    import sys

    shared = vars(sys.modules.get("builtins") or sys.modules["__builtin__"])
    forced, defaults, most_evaluations, most_each, longest, chosen = shared["_golf_in"]
    met, met_at = [], []  # type: (list[object], list[int])
    known = set()  # type: set[object]
    visits, kept = {}, {}  # type: (dict[int, int], dict[int, int])
    gaps, latest = {}, {}  # type: (dict[tuple[int, int], list[Any]], dict[int, Any])
    evaluations, is_looking = [0], [False]
    shared["_golf_out"] = evaluations, met, met_at, visits, gaps
    costly = set()  # type: set[int]
    integers, most_states = (bool, int, type(2**64)), 3000
    harmless = (int, str, ord, chr, len, abs, sum, min, max, any, all, list, tuple, set, sorted, bool)

    def twin(iterator):  # type: (Any) -> Any
        """One that can be run through while the program's own stays as it is."""
        name = type(iterator).__name__
        if name.endswith("iterator") and "callable" not in name:
            return copy.copy(iterator)
        if name not in ("zip", "map", "enumerate", "reversed", "filter"):
            raise TypeError
        if name == "reversed":
            return copy.copy(iterator)
        maker, arguments = iterator.__reduce__()[:2]
        if name in ("map", "filter") and arguments[0] not in harmless:
            raise TypeError
        return maker(*[twin(each) if hasattr(each, "__next__") else each for each in arguments])

    texts = {}  # type: dict[bytes, str]

    def shown(value):  # type: (Any) -> str
        """The same grid is seen again and again, and is far quicker to marshal than to spell."""
        try:
            key = marshal.dumps(value, 2)
        except ValueError:
            return repr(value)
        if type(value) is not list or len(texts) > 5000:
            return repr(value)
        return texts.get(key) or texts.setdefault(key, repr(value))

    def spelled(value):  # type: (Any) -> str
        """As an expression where it has one, else in `<>`."""
        kind = type(value).__name__
        try:
            if hasattr(value, "__next__"):
                items = [item for _, item in zip(range(longest), twin(value))]  # noqa: B905
                text = "iter(" + repr(items) + ")"
            elif kind in ("list", "tuple", "str", "bytes", "set", "dict") and len(value) > longest:
                text = repr(value[:99] if kind not in ("set", "dict") else list(value)[:99]) + " " * longest
            else:
                text = "<function>" if callable(value) and kind != "type" else shown(value)
        except Exception:
            text = "<" + kind + ">"
        return text if len(text) <= longest else "<" + text[:200].rstrip() + "...>"

    def snapshot(value):  # type: (object) -> object
        if longest and type(value) is int and -9999 < value < 9999:
            return str(value)
        if longest:
            is_looking[0] = True  # a repr may be the program's own code
            try:
                return spelled(value)
            finally:
                is_looking[0] = False
        is_number = type(value) in integers or (type(value) is float and value - value == 0)
        return value if is_number else None

    def read(getter):  # type: (Any) -> object
        try:
            return snapshot(getter())
        except Exception:
            return None

    def sort(value):  # type: (object) -> int
        """As terminals.Sort. Exact types only: looking into anything else might change it."""
        names = ("bool int long float", "str unicode", "list tuple bytes range", "set frozenset dict")
        return sum([code for code, row in enumerate(names, 1) if type(value).__name__ in row.split()])

    def is_due(site):  # type: (int) -> bool
        evaluations[0] += 1
        if evaluations[0] > most_evaluations:
            raise SystemExit("too many evaluations")
        if not longest:
            return True
        count = visits[site] = visits.get(site, 0) + 1
        if chosen and chosen[site]:
            return count in chosen[site] and not is_looking[0]
        # Ever more seldom, so that an inner loop costs little and its late rounds are seen too.
        is_skipped = chosen and site in costly and count % (1 + count // 4 | 1) > 0
        return not (is_skipped or is_looking[0] or kept.get(site, 0) >= most_each)

    def state(site, *getters):  # type: (int, Any) -> object
        return site, tuple([read(getter) for getter in getters])

    def see(key, *original):  # type: (Any, object) -> object
        if not key:
            return original[0]
        if key in forced:
            value = forced.pop(key) if longest else forced[key]  # so that a forced loop still ends
        elif original:
            value = original[0]
        else:
            # (lowest, how many) asks for scattered values, which steer into more states than one does.
            value = defaults[key[0]]
            if type(value) is tuple:
                value = (
                    value[0] + hash((evaluations[0], tuple([part or 0 for part in key[1]]))) % 1009 % value[1]
                )
        row = key, snapshot(value)
        if type(value) not in integers:
            costly.add(key[0])
        identity = row if longest else key
        if identity not in known and (longest or len(known) < most_states):
            known.add(identity)
            kept[key[0]] = kept.get(key[0], 0) + 1
            met.append(row)
            met_at.append(visits.get(key[0], 0))
        return value

    numbers = frozenset((bool, int, type(2**64), float))
    sequences = frozenset((str, bytes, list, tuple))
    containers = [
        "str",
        "bytes",
        "list",
        "tuple",
        "set",
        "frozenset",
        "dict",
        "range",
        "deque",
        "Counter",
        "defaultdict",
        "OrderedDict",
    ]

    def distance(value, mark):  # type: (Any, Any) -> Any
        """For what is no pair of numbers. Exact types only, since others may run the program's own code."""
        kind = type(value)
        if kind in sequences and kind is type(mark):
            if kind is not str and not numbers.issuperset(map(type, value[:20])):
                return len(value) - len(mark)
            unlike = len([1 for one, other in zip(value[:20], mark) if one != other])  # noqa: B905
            size = unlike + abs(len(value) - len(mark))
            return -size if kind is str and value < mark else size
        return 0 if value is None or (kind.__name__ in containers and not value) else float("inf")

    def gauge(site, is_compared, value):  # type: (int, bool, Any) -> Any
        evaluations[0] += 1
        if evaluations[0] > most_evaluations:
            raise SystemExit("too many evaluations")
        count = visits[site] = visits.get(site, 0) + 1
        if count > most_each:
            return value
        latest[site] = value
        mark = latest.get(site - 1) if is_compared else 0
        try:
            gap = value - mark if type(value) in numbers and type(mark) in numbers else distance(value, mark)
        except OverflowError:
            gap = 1
        key = site, (gap > 0) - (gap < 0)
        noted = gaps.get(key)
        if noted is None:
            gaps[key] = [1, abs(gap), abs(gap)]
        else:
            noted[0] += 1
            if abs(gap) < noted[1]:
                noted[1] = abs(gap)
            elif abs(gap) > noted[2]:
                noted[2] = abs(gap)
        return value

    if shared.get("_golf_code", (None,))[0] != program:
        shared["_golf_code"] = program, compile(program, "program.py", "exec")
    globals().update(
        _golf_due=is_due, _golf_state=state, _golf_see=see, _golf_gauge=gauge, _golf_sort=sort, __doc__=None
    )
    eval(shared["_golf_code"][1], globals())
