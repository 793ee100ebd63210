RUNS = shift_left:n=1000 shift_left4:n=1000 shift_right4:n=1000 sieve:n=1048573
include ../../harness/lab.mk
