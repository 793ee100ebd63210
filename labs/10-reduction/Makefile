RUNS = sum:n=70001 float-sum:n=1000003 minimum:n=70001
include ../../harness/lab.mk
