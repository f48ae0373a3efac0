import sys


def jacobi(a, n):
    result = 1
    a %= n
    while a != 0:
        while a % 2 == 0:
            a //= 2
            if n % 8 == 3 or n % 8 == 5:
                result = -result
        a, n = n, a
        if a % 4 == 3 and n % 4 == 3:
            result = -result
        a %= n
    if n == 1:
        return result
    return 0


for argument in sys.argv[1:]:
    a, n = map(int, argument.split())
    print(jacobi(a, n))
