from itertools import*
d={}
for t in product(*[b'OX_']*9):
 if sum(t)%23%8==4:b='%c%c%c\n'*3%t;v,B=min(x>'Z'and d[b[:i]+'OX'[b.count(x)%2]+b[i+1:]]or(x*3in b+b[i%4%3::5-i%3]or 3,0)for i,x in enumerate(b));d[b]=22%v+1.1,b;d[b[:11]]=['CONTINUE','WON'][v<2],B
for _,a,b,c in zip(*[open(0)]*4):print(*d[a+b+c[:3]])