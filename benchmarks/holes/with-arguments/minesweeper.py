import sys

for argument in sys.argv[1:]:
    rows = argument.split()
    for y in range(10):
        line = ""
        for x in range(10):
            if rows[y][x] == "X":
                line += "F"
            else:
                mines = 0
                for row in rows[max(y - 1, 0):y + 2]:
                    mines += row[max(x - 1, 0):x + 2].count("X")
                line += str(mines)
        print(line)
    print()
