RUNS = add:n=1009
include ../../harness/lab.mk
