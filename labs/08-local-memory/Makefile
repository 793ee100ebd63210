RUNS = local-size moving-sum:n=70001
include ../../harness/lab.mk
