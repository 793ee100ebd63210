SIZES = m=380,n=500,k=250
TIMED = $(SIZES),repeats=3
RUNS = multiply:$(TIMED) blocked:$(TIMED),work=2 blocked:$(TIMED),work=4 blocked:$(TIMED),work=8
include ../../harness/lab.mk
