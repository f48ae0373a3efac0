import sys

NUMERALS = [
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"),
    (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
]
for argument in sys.argv[1:]:
    number = int(argument)
    roman = ""
    for value, letters in NUMERALS:
        while number >= value:
            roman += letters
            number -= value
    print(roman)
