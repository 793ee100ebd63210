# What `make run` runs: a task, and the parameters of its recipe.
RUNS = solve:rows=12,columns=11,digits=4,most=400
include ../../harness/lab.mk
