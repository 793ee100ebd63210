# Tests. Each tests/unit/AREA/test_NAME.c is a Check program, built with the sanitizers and run
# from the checkout's root. tests/cli/ drives the real programs with Bats.

UNIT_TESTS := $(patsubst tests/unit/%.c,build/tests/%,$(wildcard tests/unit/*/test_*.c))
TESTED_SOURCES := $(sort $(filter-out grader/cli/%,$(GRADER_SOURCES)) $(COMMON_SOURCES))

build/sanitized/libtested.a: $(call sanitized_objects,$(TESTED_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

.PRECIOUS: build/sanitized/obj/%.o
build/sanitized/obj/tests/%.o: INCLUDES += -Itests/unit
build/tests/%: build/sanitized/obj/tests/unit/%.o build/sanitized/obj/tests/unit/main.o \
		build/sanitized/libtested.a
	@mkdir -p $(@D)
	@$(CC) $(SANITIZERS) $^ $(GRADER_LIBS) -lOpenCL $(shell pkg-config --libs check) -o $@

.PHONY: test-unit
test-unit: $(UNIT_TESTS) probes ## quick: the unit tests, under the sanitizers
	@status=0; for test in $(UNIT_TESTS); do $$test || status=1; done; exit $$status
