"""The oracle. The input is a height from 1 to 40: print stairs of that height."""

for width in range(1, int(input()) + 1):
    print("#" * width)
