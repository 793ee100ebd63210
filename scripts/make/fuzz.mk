# Fuzzing and random kernels; see docs/testing.md. One program holds all the fuzz targets.

FUZZ_SOURCES := $(wildcard tests/fuzz/*.c)
FUZZED_SOURCES := $(wildcard common/ocl_array*.c) harness/case_format.c $(SIMULATOR_SOURCES) $(wildcard \
	$(patsubst %,grader/%/*.c,base class/* course judge result run sandbox))
FUZZ_OBJECTS := $(patsubst %.c,build/fuzz/obj/%.o,$(FUZZ_SOURCES) tests/fuzz/spirv/mutate.c \
	$(FUZZED_SOURCES))
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer $(SANITIZERS)

build/fuzz/obj/%.o: %.c
	@echo "  cc    $< (for fuzzing)"
	@mkdir -p $(@D)
	@clang -std=c11 $(WARNINGS) $(INCLUDES) $(FUZZ_FLAGS) -MMD -MP -c $< -o $@

# Tracing the comparisons of every lane would take half of the time.
build/fuzz/obj/grader/simulator/%.o: FUZZ_FLAGS += -fno-sanitize-coverage=trace-cmp

# An archive, so that a file that no target calls brings in nothing more.
build/fuzz/fuzzer: $(FUZZ_OBJECTS)
	@rm -f $@.a
	@$(AR) qcs $@.a $^
	@clang $(FUZZ_FLAGS) -u LLVMFuzzerCustomMutator $@.a $(GRADER_LIBS) -o $@

build/fuzz/compile-seeds: $(call objects,tests/fuzz/spirv/compile_seeds.c) build/libspirv.a \
		build/libsimulator.a
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ $(GRADER_LIBS) -o $@

.PHONY: fuzz
fuzz: ## fuzz the readers; SECONDS=25 for each target, ONLY=policy for one
	@scripts/install-packages.sh run fuzz
	@scripts/install-packages.sh fuzz # a new machine has its package lists only now
	@$(MAKE) --no-print-directory build/fuzz/fuzzer build/fuzz/compile-seeds
	@tests/fuzz/run.sh $(or $(SECONDS),25) $(ONLY)

build/tests/fuzz/test_replay: $(call sanitized_objects,tests/unit/fuzz/test_replay.c \
		tests/unit/main.c $(FUZZ_SOURCES)) build/sanitized/libtested.a
	@mkdir -p $(@D)
	@$(CC) $(LINK_SANITIZERS) $^ $(GRADER_LIBS) $(shell pkg-config --libs check) -o $@

RANDOM_SOURCES := $(wildcard tests/simulator/random/*.c)

build/random-kernels: $(call objects,$(RANDOM_SOURCES) $(COMMON_SOURCES)) build/libspirv.a \
		build/libsimulator.a
	@echo "  link  $@"
	@$(CC) $(LDFLAGS) $^ $(GRADER_LIBS) -lOpenCL -o $@

# PoCL's cache would only fill the disk.
.PHONY: test-random
test-random: build/random-kernels ## random kernels give the same as on PoCL; KERNELS=500 SEED=1000
	@POCL_KERNEL_CACHE=0 build/random-kernels run $(or $(SEED),1) $(or $(KERNELS),5)

-include $(wildcard $(FUZZ_OBJECTS:.o=.d))
