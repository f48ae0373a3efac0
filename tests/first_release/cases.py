MAX_CASES = 4
join = "".join


def every_case():
    return [f"{n}\n" for n in range(30)]


def layouts(text):
    yield text.rstrip()
