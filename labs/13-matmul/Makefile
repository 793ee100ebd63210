SIZES = m=500,n=520,k=510,repeats=3
RUNS = multiply:$(SIZES) blocked:$(SIZES),work=2 blocked:$(SIZES),work=4 blocked:$(SIZES),work=8
include ../../harness/lab.mk
