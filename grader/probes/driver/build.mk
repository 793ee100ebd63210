DRIVER_SOURCES := $(wildcard grader/probes/driver/*.c grader/probes/batch/*.c) $(COMMON_SOURCES)

probes: build/probes/driver

build/probes/driver: $(call objects,$(DRIVER_SOURCES))
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lm -o $@
