def stopping_time(number):
    steps = 0
    while number != 1:
        if number % 2 == 0:
            number = number // 2
        else:
            number = 3 * number + 1
        steps += 1
    return steps


for start in range(1, 1001):
    print(stopping_time(start))
