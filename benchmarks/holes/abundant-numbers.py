def sum_of_proper_divisors(number):
    total = 0
    for divisor in range(1, number):
        if number % divisor == 0:
            total += divisor
    return total


for number in range(1, 201):
    if sum_of_proper_divisors(number) > number:
        print(number)
