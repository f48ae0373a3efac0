def every_case():
    return [f"{n}\n" for n in range(9)]
