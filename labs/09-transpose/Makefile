RUNS = tile transpose-matrix:width=1000,height=701
include ../../harness/lab.mk
