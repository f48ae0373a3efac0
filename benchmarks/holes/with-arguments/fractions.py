import math
import sys

for argument in sys.argv[1:]:
    numerator, denominator = map(int, argument.split("/"))
    divisor = math.gcd(numerator, denominator)
    print(f"{numerator // divisor}/{denominator // divisor}")
