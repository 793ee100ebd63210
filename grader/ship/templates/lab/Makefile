# What `make run` runs: a task, and the parameters of its recipe.
RUNS = array:n=1000
include ../../harness/lab.mk
