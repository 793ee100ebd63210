RUNS = list describe pick
include ../../harness/lab.mk
