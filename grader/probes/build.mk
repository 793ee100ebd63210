# Builds what runs inside the sandbox into build/probes/. Each part adds to the target `probes`.

# What the driver and the monitor share. Link it before build/libsimulator.a.

SPIRV_SOURCES := $(wildcard grader/probes/spirv/*.c) \
	$(patsubst %,grader/base/%.c,encoding event file)

build/libspirv.a: $(call objects,$(SPIRV_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

# The driver launches one kernel at a time.

DRIVER_SOURCES := $(wildcard grader/probes/driver/*.c) grader/probes/batch/batch.c \
	harness/case_format.c $(COMMON_SOURCES)

probes: build/probes/driver

build/probes/driver: $(call objects,$(DRIVER_SOURCES)) build/libspirv.a build/libsimulator.a
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lm -o $@

# The warm compiler is the driver's `build`, as a server.

COMPILER_SOURCES := grader/probes/compiler/main.c grader/probes/driver/compile.c \
	$(wildcard grader/sandbox/*.c) $(COMMON_SOURCES)

probes: build/probes/compiler

build/probes/compiler: $(call objects,$(COMPILER_SOURCES)) build/libspirv.a build/libsimulator.a
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lseccomp -lm -pthread -o $@

# The runner is one relocatable object, which the grader links into each student's program.

probes: build/probes/runner.o

build/probes/runner.o: $(call objects,grader/probes/batch/runner.c grader/probes/batch/batch.c)
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib $^ -o $@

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

# redirect.so is always optimised, since its dlopen must end in a jump.

probes: build/probes/redirect.so

build/probes/redirect.so: grader/probes/redirect/redirect.c
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) -std=c11 $(WARNINGS) $(INCLUDES) -O2 -fPIC -shared $< -ldl -o $@

probes: build/probes/modes.so

build/probes/modes.so: grader/probes/modes/modes.c
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O2 -fPIC -shared $< -o $@

# The course's side of every lab, built ahead so that a check compiles only the lab's own files.
# The grader links these with gcc, so gcc builds them: two compilers' sanitizers do not mix.

HARNESS_HEADERS := $(wildcard common/*.h harness/*.h)
PROGRAM_SOURCES := $(COMMON_SOURCES) $(wildcard harness/lab*.c)
REFERENCE_SOURCES := harness/case_format.c $(wildcard harness/reference*.c common/ocl_array*.c)

probes: build/probes/libprogram.a build/probes/libplain.a build/probes/libreference.a \
	$(addprefix build/probes/,$(notdir $(HARNESS_HEADERS)))

build/probes/libprogram.a: $(PROGRAM_SOURCES:%.c=build/obj/program/%.o)
# Without a sanitizer, for `clkit audit --outputs-alone`.
build/probes/libplain.a: $(call objects,$(PROGRAM_SOURCES))
build/probes/libreference.a: $(call objects,$(REFERENCE_SOURCES))
build/probes/%.a:
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

build/obj/program/%.o: %.c
	@echo "  cc    $< (for labs)"
	@mkdir -p $(@D)
	@gcc -std=c11 $(WARNINGS) $(INCLUDES) -O1 -g -fsanitize=address -fno-omit-frame-pointer \
		-MMD -MP -c $< -o $@

build/probes/%.h: common/%.h
	@mkdir -p $(@D)
	@cp $< $@

build/probes/%.h: harness/%.h
	@mkdir -p $(@D)
	@cp $< $@
