def row(width):
    rising = "".join(str(digit) for digit in range(1, width + 1))
    return " " * (10 - width) + rising + rising[-2::-1]


for size in range(1, 10):
    for width in range(1, size + 1):
        print(row(width))
    for width in range(size - 1, 0, -1):
        print(row(width))
    print()
