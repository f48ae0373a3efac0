LIMIT = 100_000_000_000
found = set()
for x in range(2, 40):
    for y in range(2, x + 1):
        value = x**y + y**x
        if value <= LIMIT:
            found.add(value)
for value in sorted(found):
    print(value)
