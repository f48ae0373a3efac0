import sys

for argument in sys.argv[1:]:
    code = int(argument, 2)
    number = 0
    while code > 0:
        number ^= code
        code >>= 1
    print(number)
