"""The oracle. Each argument is a number from 0 to 9999: print its digit sum."""

import sys

for argument in sys.argv[1:]:
    print(sum(int(digit) for digit in argument))
