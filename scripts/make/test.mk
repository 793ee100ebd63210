# Tests. Each tests/unit/AREA/test_NAME.c is a Check program, built with the sanitizers and run
# from the checkout's root. The other folders of tests/ drive the real programs with Bats.

UNIT_TESTS := $(patsubst tests/unit/%.c,build/tests/%,$(wildcard tests/unit/*/test_*.c))
TESTED_SOURCES := $(sort $(filter-out grader/cli/%,$(GRADER_SOURCES)) $(COMMON_SOURCES) \
	$(SIMULATOR_SOURCES))

build/sanitized/libtested.a: $(call sanitized_objects,$(TESTED_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

.PRECIOUS: build/sanitized/obj/%.o
build/sanitized/obj/tests/%.o: INCLUDES += -Itests/unit
build/tests/%: build/sanitized/obj/tests/unit/%.o build/sanitized/obj/tests/unit/main.o \
		build/sanitized/libtested.a
	@mkdir -p $(@D)
	@$(CC) $(LINK_SANITIZERS) $^ $(GRADER_LIBS) -lOpenCL $(shell pkg-config --libs check) -o $@

.PHONY: test-unit
test-unit: $(UNIT_TESTS) probes ## quick: the unit tests, under the sanitizers
	@scripts/run-each.sh env $(UNIT_TESTS)

.PHONY: test test-browser test-slurm test-cli test-labs test-mutants test-starters
test: ## install what is missing, then run every test
	@scripts/install-packages.sh run test
	@$(MAKE) --no-print-directory --jobs=$(shell nproc) all build/sanitized/clkit $(UNIT_TESTS)
	@status=0; $(MAKE) $(TEST_FLAGS) --jobs=2 test-first-half test-second-half || status=1; \
		$(MAKE) $(TEST_FLAGS) test-portability && exit $$status

# The halves run side by side, since many tests wait. Only the second installs packages. Portability
# comes last, as it adds an OpenCL platform.
TEST_FLAGS := --no-print-directory --keep-going --output-sync=target
.PHONY: test-first-half test-second-half
test-first-half:
	@$(MAKE) --jobs=1 test-unit test-cli
test-second-half:
	@$(MAKE) --jobs=1 test-browser test-slides test-slurm test-hostile test-random test-labs SAMPLE=2

# Bats files that lie deeper need more than the build, and are run on their own.
bats_files = $(or $(wildcard tests/$(1)/*.bats tests/*/$(1).bats), \
	$(error No folder or Bats file in tests/ is called $(1)))
test-cli: all build/sanitized/clkit ## the programs, end to end; ONLY=class for a folder of tests/, ONLY=check for a file
	@scripts/with-scratch.sh scripts/run-each.sh "bats --tap" \
		$(sort $(foreach name,$(or $(ONLY),*),$(call bats_files,$(name))))

test-browser: all build/sanitized/clkit ## the web pages, in headless Chromium
	@scripts/run-browser-tests.sh

test-slurm: all build/sanitized/clkit ## grade --slurm, on a private Slurm of one node
	@tests/class/slurm/run.sh

# A learner edits the starters in place, so only CI compares them with the solutions.
test-labs: all ## audit the labs; LAB=04 audits one, and SAMPLE=2 adds two mutants a lab
	@scripts/with-scratch.sh build/clkit audit --quick --edited-starters \
		$(SAMPLE:%=--sample %) $(ONE_IN:%=--one-in %) --seed $(or $(SEED),1) $(LAB)

test-mutants: all ## five mutants a lab must be caught; SEED=2 takes another five
	@build/clkit audit --only mutants --sample 5 --seed $(or $(SEED),1) $(LAB)

test-starters: all ## quick: the starters in labs/ match the solutions
	@build/clkit audit --only drift
