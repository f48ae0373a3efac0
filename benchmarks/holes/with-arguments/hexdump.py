import sys

for argument in sys.argv[1:]:
    for start in range(0, len(argument), 16):
        piece = argument[start:start + 16]
        octets = piece.encode().hex(" ", -2)
        print(f"{start:08x}: {octets:41}" + piece.replace("\n", "."))
    print()
