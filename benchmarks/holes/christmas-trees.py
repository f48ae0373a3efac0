for size in range(3, 10):
    for level in range(size):
        print(" " * (size - level) + "*" * (2 * level + 1))
    print(" " * size + "*")
    print()
