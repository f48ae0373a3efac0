R=range(11)
def f(*k,d={}):a,b=k;d[k]=d.get(k)or min([[1]for s in b""if b>>s&b<<s&b]or[(f(b,a|1<<i)[0]/-2,i)for i in R if 1911-a-b>>i&1]or[R]);return d[k]
for _,a,b,c in zip(*[open(0)]*4):a+=b+c;p=sorted('XO',key=a.count);v,i=f(*[sum((a[i]==y)<<i for i in R)for y in p]);print(['CONTINUE','WON'][v<0],a[:i]+p[0]+a[i+1:])