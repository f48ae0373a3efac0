"""A case is one argument. Where they are too many to list, give a Hypothesis `strategy` instead."""

MAX_CASES = 2000


def every_case():
    for number in range(10000):
        yield str(number)
