"""Where inputs come from. Every name here is optional."""

from hypothesis import strategies as st

# One case. Where the cases are few enough to list, yield them all from every_case() instead.
strategy = st.integers(0, 999999).map("{}\n".format)

MAX_CASES = 20


def join(cases):
    """Build one input from many cases. Without join, a case is a whole input."""
    return f"{len(cases)}\n" + "".join(cases)


def stress():
    """The largest or slowest inputs."""
    yield join(["999999\n"] * MAX_CASES)


def layouts(text):
    """Other spellings of an input that the judge may use."""
    yield text.rstrip("\n")
