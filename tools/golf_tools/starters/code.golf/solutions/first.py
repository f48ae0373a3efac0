total = 0
for number in range(1, 21):
    total = total + number
    print(total)
