import re
def f(b,d={}):v,f.B=d[b]=d.get(b)or re.search(r'(X|O)(\1|..(\1|.(\1|.\1.).)..)\1',b,16)and(1,0)or min([f(b[:m.start()]+'OX'[b.count('_')%2]+b[m.end():])for m in re.finditer('_',b)]or[(0,0)]);return-v/2,b
for _,a,b,c in zip(*[open(0)]*4):print(['CONTINUE','WON'][f(a+b+c)[0]>0],f.B)