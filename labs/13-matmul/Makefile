SIZES = m=380,n=500,k=250,repeats=3
RUNS = multiply:$(SIZES) blocked:$(SIZES),work=2 blocked:$(SIZES),work=4 blocked:$(SIZES),work=8
include ../../harness/lab.mk
