# The simulator is a library, for the driver and the monitor.

SIMULATOR_SOURCES := $(wildcard grader/simulator/*/*.c)
SIMULATOR_BASE := $(patsubst %,grader/base/%.c,cost fault pool text)

build/libsimulator.a: $(call objects,$(SIMULATOR_SOURCES) $(SIMULATOR_BASE))
	@rm -f $@
	@$(AR) qcs $@ $^

# Results must not depend on whether the processor can fuse a product and a sum.
EXACT_SOURCES := $(SIMULATOR_SOURCES) grader/base/cost.c
$(call objects,$(EXACT_SOURCES)) $(call sanitized_objects,$(EXACT_SOURCES)): \
	COMPILE += -ffp-contract=off -fopenmp-simd -fno-math-errno -fno-trapping-math -fno-semantic-interposition

# These tests compile kernels of their own.
build/tests/simulator/test_races build/tests/simulator/test_optimiser: build/tests/%: \
		build/sanitized/obj/tests/unit/%.o \
		$(call sanitized_objects,tests/unit/main.c $(wildcard grader/probes/spirv/*.c)) \
		build/sanitized/libtested.a
	@mkdir -p $(@D)
	@$(CC) $(LINK_SANITIZERS) $^ $(GRADER_LIBS) $(shell pkg-config --libs check) -o $@
