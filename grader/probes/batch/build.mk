# The runner is one relocatable object, which the grader links into each student's program.

probes: build/probes/runner.o

build/probes/runner.o: $(call objects,grader/probes/batch/runner.c grader/probes/batch/batch.c)
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib $^ -o $@
