import calendar
import math
import random
import re

import pytest

from golf_tools.synthesis.allowed import only
from golf_tools.synthesis.constants import lifted, odds, swept
from golf_tools.synthesis.skeletons import Row, Skeleton
from golf_tools.synthesis.threads import Threads

MONTHS = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
]


def lookup_problem(answers, template):
    return {
        "reference.py": f"print({answers!r}[input()])",
        "cases.py": f"def every_case():\n    return {[f'{key}{chr(10)}' for key in answers]!r}",
        "holes.py": template,
    }


ROMAN = dict(zip("IVXLCDM", (1, 5, 10, 50, 100, 500, 1000), strict=True))
DAYS = {str(month): calendar.mdays[month] for month in range(1, 13)}
CODES = ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --.."
MORSE = dict(zip(map(chr, range(65, 91)), CODES.split(), strict=True))
NUMBERED = {name: at for at, name in enumerate(MONTHS, 1)}


@pytest.mark.parametrize(
    ("answers", "template", "longest"),
    [
        (ROMAN, "c=input();print(10**(??%ord(c)%7)%9995)", 43),
        pytest.param(DAYS, "m=int(input());print(28+(??>>m*2&3))", 42, marks=pytest.mark.slow),
        pytest.param(NUMBERED, "s=input();print(??)", 70, marks=pytest.mark.slow),
        (NUMBERED, "s=input();print(??.find(s[1:3])//2)", 61),
        pytest.param(ROMAN, "c=input();print(??[ord(c)%??%??])", 60, marks=pytest.mark.slow),
        (MORSE, "c=input();print(bin(??[ord(c)%??])[3:].translate('.-'*25))", 90),
        (dict(zip("01234", "qwert", strict=True)), "print(??[int(input())])", 28),
    ],
)
@pytest.mark.slow
def test_constants_and_tables_are_found(golf, make_problem, answers, template, longest):
    root = make_problem(lookup_problem(answers, template))
    done = golf(root, "fill", "holes.py", "--work", 40_000, "--seed", 1, "-o", "out.py")
    assert done.returncode == 0, done.stderr
    assert (root / "out.py").stat().st_size <= longest, done.stderr
    assert golf(root, "check", "out.py").returncode == 0


@pytest.mark.slow
def test_a_table_is_learnt_from_inputs_that_read_many_entries(golf, make_problem):
    words = ["GOLF", "BANANA", "HELLO", "PYTHON", "QUIZ"]
    answers = {word: " ".join(map(MORSE.get, word)) for word in words}
    root = make_problem(
        lookup_problem(answers, "print(*[bin(??[ord(c)%??])[3:].translate('.-'*25)for c in input()])")
    )
    assert golf(root, "fill", "holes.py", "--work", 200_000, "--seed", 1, "-o", "out.py").returncode == 0
    assert golf(root, "check", "out.py").returncode == 0


def test_each_line_of_a_hole_with_no_input_teaches_a_row(golf, make_problem):
    answer = "".join(f"{'ab' * (i % 7 // 3) or i}\n" for i in range(60))
    root = make_problem({"samples/1.out": answer, "holes.py": "for i in range(60):print('ab'*(??)or i)"})
    assert (
        golf(root, "fill", "holes.py", "--work", 200_000, "--seed", 1).stdout
        == "for i in range(60):print('ab'*(i%7//3)or i)"
    )


@pytest.mark.parametrize("text", ["C0%X0%7", "C0>>X0&3", "C0//3**X0%3", "(C0>>X0*2)%4+1"])
def test_solving_and_sweeping_agree_with_a_plain_loop(text):
    def value(constant, key):
        return eval(text, {"C0": constant, "X0": key})

    rng, threads = random.Random(text), Threads()
    planted, keys = rng.randrange(1000, 9999), [11, 13, 17] if "%X0" in text else [0, 1, 2, 4]
    rows = [Row((key,), only(value(planted, key))) for key in keys]
    fitting = [c for c in range(10_000) if all(value(c, key) == value(planted, key) for key in keys)]
    assert [*lifted(Skeleton(text), rows, threads)] == [[str(fitting[0])]]
    assert next(filter(None, swept(Skeleton(text), rows, 4, threads))) == [
        str(next(c for c in fitting if c > 999))
    ]


@pytest.mark.slow
def test_no_table_is_fitted_unasked_to_samples_that_stand_for_hidden_tests(golf, make_problem):
    files = {"holes.py": "s=input();print(??)"}
    for name, number in NUMBERED.items():
        files |= {f"samples/{name}.in": name, f"samples/{name}.out": str(number)}
    assert golf(make_problem(files), "fill", "holes.py", "--work", 20_000).returncode == 1


@pytest.mark.slow
def test_a_second_run_goes_on_where_the_first_stopped(golf, make_problem):
    answers = {str(key): random.Random(key).randrange(90) for key in range(50, 70)}
    root = make_problem(lookup_problem(answers, "n=int(input());print(??)"))
    first, second = (golf(root, "fill", "holes.py", "--time", 5).stderr for _ in range(2))
    assert "earlier runs" not in first
    assert f"(up to {re.search('Exhausted lengths up to ([0-9]+)', first)[1]} in earlier runs)" in second


def test_the_odds_of_a_sweep_are_those_of_luck():
    rows = [Row((key,), only(key % 5)) for key in (11, 13, 17, 19, 23, 29)]
    assert odds(Skeleton("C0%X0"), rows, 7) == pytest.approx(1 - math.exp(-9e6 / 30808063), rel=0.5)


@pytest.mark.slow
def test_a_table_is_keyed_by_the_bytes_of_a_long_text(golf, make_problem):
    answers = {f"{name} of the year": name[0] + name[2].upper() for name in MONTHS}
    root = make_problem(
        lookup_problem(answers, "a=input();print(a[0]+??[int.from_bytes(a.encode(),'big')%??%??])")
    )
    done = golf(root, "fill", "holes.py", "--work", 20_000, "--seed", 1)
    assert 0 < len(done.stdout) < 85, done.stderr
    first, second = map(int, re.search(r"%(\d+)%(\d+)", done.stdout).groups())
    assert first > second
