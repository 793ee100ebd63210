include ../../harness/lab.mk
