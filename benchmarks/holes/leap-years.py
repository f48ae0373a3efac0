def is_leap(year):
    if year % 400 == 0:
        return True
    if year % 100 == 0:
        return False
    return year % 4 == 0


for year in range(1800, 2401):
    if is_leap(year):
        print(year)
