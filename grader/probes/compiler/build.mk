COMPILER_SOURCES := grader/probes/compiler/main.c grader/probes/driver/compile.c \
	$(wildcard grader/sandbox/*.c) $(COMMON_SOURCES)

probes: build/probes/compiler

build/probes/compiler: $(call objects,$(COMPILER_SOURCES)) build/libspirv.a build/libsimulator.a
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lseccomp -lm -pthread -o $@
