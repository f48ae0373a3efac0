for number in range(1, 101):
    divisors = []
    for candidate in range(1, number + 1):
        if number % candidate == 0:
            divisors.append(str(candidate))
    print(" ".join(divisors))
