DRIVER_SOURCES := $(wildcard grader/probes/driver/*.c) grader/probes/batch/batch.c \
	harness/case_format.c $(COMMON_SOURCES)

probes: build/probes/driver

build/probes/driver: $(call objects,$(DRIVER_SOURCES)) build/libspirv.a build/libsimulator.a
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lm -o $@
