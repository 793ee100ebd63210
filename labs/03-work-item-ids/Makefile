RUNS = ids-1d:n=2048,local=128 ids-2d:width=12,height=6,local_x=4,local_y=3 \
	paint:groups=5,local=13 limit
include ../../harness/lab.mk
