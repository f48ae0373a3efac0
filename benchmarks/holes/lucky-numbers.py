numbers = list(range(1, 9000, 2))
position = 1
while position < len(numbers):
    step = numbers[position]
    del numbers[step - 1 :: step]
    position += 1
for number in numbers[:1000]:
    print(number)
