# The monitor is preloaded, so it exports only OpenCL's names and links to no OpenCL library.

MONITOR_SOURCES := $(wildcard grader/probes/monitor/*.c grader/probes/monitor/*/*.c) \
	$(wildcard common/ocl_array*.c) common/ocl_error_codes.c harness/case_format.c
MONITOR_EXPORTS := grader/probes/monitor/exports.map

probes: build/probes/monitor.so

build/probes/monitor.so: $(call objects,$(MONITOR_SOURCES)) build/libspirv.a build/libsimulator.a \
		$(MONITOR_EXPORTS)
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) -shared -Wl,-z,defs -Wl,--version-script=$(MONITOR_EXPORTS) \
		$(filter %.o %.a,$^) -lm -ldl -pthread -o $@
