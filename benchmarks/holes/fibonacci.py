numbers = [0, 1]
while len(numbers) < 31:
    numbers.append(numbers[-1] + numbers[-2])
for number in numbers:
    print(number)
