for width in range(1, int(input()) + 1):
    print("#" * width)
