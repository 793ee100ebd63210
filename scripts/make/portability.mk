# Runs the solutions on real OpenCL implementations, without the grader (docs/testing.md).

HOSTED_LABS := $(patsubst solutions/%/host.c,%,$(wildcard solutions/*/host.c))
SOLVED_LABS := $(HOSTED_LABS) $(patsubst solutions/%/kernel.cl,%,$(wildcard solutions/*/kernel.cl))
lab_patterns = $(1) $(1)-% 0$(1)-% %-$(1)
PORTED_LABS := $(sort $(filter $(or $(foreach lab,$(LAB),$(call lab_patterns,$(lab))),%),$(SOLVED_LABS)))
PORTABILITY_TOOLS := $(patsubst tests/%.c,build/%,$(wildcard tests/portability/*.c tests/portability/faults/*.c))

# A lab's own files get the flags of harness/lab.mk, and optimisation. The rest is built once.
PORTED_COMPILE = $(CC) -std=c11 $(WARNINGS) -Wno-unused-parameter -Ilabs/$* -Icommon -Iharness \
	$(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
PORTED_HEADERS := $(wildcard common/*.h harness/*.h labs/*/*.h)
PORTED_PROGRAM := $(call objects,$(COMMON_SOURCES) $(wildcard harness/lab*.c))
PORTED_REFERENCE := $(call objects,$(REFERENCE_SOURCES))
.SECONDARY: $(PORTED_PROGRAM) $(PORTED_REFERENCE)

build/portability/%/lab: labs/%/main.c solutions/%/host.c $(PORTED_PROGRAM) $(PORTED_HEADERS)
	@echo "  cc    $@"
	@mkdir -p $(@D)
	@$(PORTED_COMPILE) $(filter-out %.h,$^) -lOpenCL -lm -o $@

build/portability/%/reference: labs/%/reference.c $(PORTED_REFERENCE) $(PORTED_HEADERS)
	@echo "  cc    $@"
	@mkdir -p $(@D)
	@$(PORTED_COMPILE) $(filter-out %.h,$^) -lm -o $@

$(PORTABILITY_TOOLS): build/%: build/obj/tests/%.o $(call objects,$(COMMON_SOURCES))
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -ldl -lm -o $@

DEBIAN_DRIVERS := libpocl.so.2 libRusticlOpenCL.so.1 $(wildcard /usr/lib/oclgrind/liboclgrind-rt-icd.so)

.PHONY: portability portability-programs test-portability
# make puts the variables of its command line in the script's environment.
portability: ## run every solution on every OpenCL device; LAB=04 and DEVICE=spec choose
	@$(if $(PORTED_LABS),,echo 'No lab with a solution matches "$(LAB)".' >&2; exit 2)
	@$(MAKE) --no-print-directory --silent --jobs=$(or $(JOBS),$(shell nproc)) portability-programs >&2
	@tests/portability/run.sh $(PORTED_LABS)

portability-programs: build/probes/driver $(PORTABILITY_TOOLS) \
	$(PORTED_LABS:%=build/portability/%/reference) \
	$(patsubst %,build/portability/%/lab,$(filter $(HOSTED_LABS),$(PORTED_LABS)))

test-portability: ## one case of each task on Debian's PoCL and Rusticl, and on Oclgrind if it is here
	@scripts/install-packages.sh run portability
	@$(MAKE) --no-print-directory portability CASES=1 DEVICE= DRIVERS="$(DEBIAN_DRIVERS)"
