import sys

for argument in sys.argv[1:]:
    digits = [int(character) for character in argument if character != "-"]
    total = 0
    for place, digit in enumerate(digits):
        total -= (10 - place) * digit
    check = total % 11
    if check == 10:
        print(argument + "X")
    else:
        print(argument + str(check))
