"""The oracle: a readable solver, from stdin to stdout.

Input: a count (1..20), then that many numbers (0..999999), one a line. Print each one's digit sum.
"""

for _ in range(int(input())):
    digits = input().strip()
    print(sum(int(digit) for digit in digits))
