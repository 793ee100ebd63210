RUNS = divide saxpy:n=1000 cliff:n=4194301
include ../../harness/lab.mk
