RUNS = count-bytes:n=1000003 count-packed:n=200003,skew=90
include ../../harness/lab.mk
