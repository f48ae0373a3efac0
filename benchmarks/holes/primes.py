def is_prime(number):
    if number < 2:
        return False
    for divisor in range(2, number):
        if number % divisor == 0:
            return False
    return True


for number in range(1, 101):
    if is_prime(number):
        print(number)
