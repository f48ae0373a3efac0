import sys

for argument in sys.argv[1:]:
    pixels = [int(word) for word in argument.split()[4:]]
    for y in range(64):
        line = ""
        for x in range(64):
            value = pixels[y * 64 + x]
            if value > 127:
                line += " "
                debt = value - 255
            else:
                line += "#"
                debt = value
            for down, right, share in [(0, 1, 7), (1, -1, 3), (1, 0, 5), (1, 1, 1)]:
                if y + down < 64 and 0 <= x + right < 64:
                    pixels[(y + down) * 64 + x + right] += debt * share // 16
        print(line)
    print()
