import sys
for a in sys.argv[1:]:print(sum(map(int,a)))