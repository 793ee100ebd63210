# The rules that every lab shares. A lab's Makefile sets RUNS, a list of TASK[:PARAMETER=N,...],
# and includes this file. A lab that is kernels alone sets nothing: its runs are the first case of
# each kernel in lab.ini.
#
#     make                   builds the lab
#     make run               runs each of RUNS and compares its outputs with the answer
#     make debug TASK=name   starts one under gdb
#     make check             grades the lab
#     make picture           writes the outputs of PICTURE_RUNS as PNG files, if the lab sets that
#     make clean
#
# Every path is relative, so the checkout's may hold spaces.

# Set these on the command line, as in `make run TASK=saxpy DEVICE=cpu`.
# Run only this task:
TASK =
# Run TASK on this saved case, a folder:
CASE =
# Or run only this kernel on it, without host.c. A lab that is kernels alone needs no CASE:
KERNEL =
# An index, a type or part of a name:
DEVICE =
# For the random inputs:
SEED =
# The folder that holds host.c, kernel.cl and the other files that you edit:
SOURCE = .
# A PNG file of your own, for `make picture`:
PICTURE =
# The recipes read them from the environment, where they need no quoting.
export PICTURE PICTURE_RUNS RUNS TASK CASE KERNEL DEVICE SEED SOURCE

ROOT := ../..
LAB := $(lastword $(subst /, ,$(CURDIR)))
BUILD := $(ROOT)/build/labs/$(LAB)

LAB_FLAGS := -std=c11 -g -Wall -Wextra -Wno-unused-parameter -I. -I$(ROOT)/common -I$(ROOT)/harness
OPENCL_LIBS := $(if $(filter Darwin,$(shell uname)),-framework OpenCL,-lOpenCL)
HEADERS := $(wildcard *.h $(ROOT)/common/*.h $(ROOT)/harness/*.h)
# The C files among the `files` of lab.ini, whose value may go on in further lines.
HOST_FILES := $(sort host.c $(filter %.c,$(shell cat lab.ini 2>/dev/null | tr -d '\r' | tr 'A-Z,' 'a-z ' | awk \
	'/^[ \t]*[;\043]/ { next } /[=[]/ { on = sub(/^[ \t]*files[ \t]*=/, "") } on')))
HOST_PATHS := $(HOST_FILES:%="$$SOURCE/%")
PROGRAM_SOURCES := main.c $(wildcard $(ROOT)/common/*.c $(ROOT)/harness/lab*.c)
REFERENCE_SOURCES := reference.c $(ROOT)/harness/case_format.c \
	$(wildcard $(ROOT)/common/ocl_array*.c $(ROOT)/harness/reference*.c)
export LAB_COMPILE = $(CC) $(LAB_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all run debug check clean always

all: $(if $(wildcard main.c),$(BUILD)/lab,$(ROOT)/build/probes/driver) $(BUILD)/reference

# Dates cannot tell that SOURCE names another folder, so this file records what was compiled and
# how, with every header that the host code includes. It is rewritten only when that changes.
$(BUILD)/host.stamp: always
	@for file in $(HOST_FILES); do test -f "$$SOURCE/$$file" || \
		{ echo "There is no $$file in the folder $$SOURCE." >&2; exit 2; }; done
	@mkdir -p $(@D)
	@stamp="$$LAB_COMPILE $$SOURCE $$($(LAB_COMPILE) -E $(HOST_PATHS) 2>&1 | cksum)"; \
		test "$$stamp" = "$$(cat $@ 2>/dev/null)" || printf '%s\n' "$$stamp" >$@

$(BUILD)/lab: $(BUILD)/host.stamp $(PROGRAM_SOURCES) $(HEADERS)
	@echo "  cc    $@"
	@$(LAB_COMPILE) $(HOST_PATHS) $(PROGRAM_SOURCES) $(OPENCL_LIBS) -lm -o $@

$(BUILD)/reference: $(REFERENCE_SOURCES) $(HEADERS)
	@echo "  cc    $@"
	@mkdir -p $(@D)
	@$(LAB_COMPILE) $(REFERENCE_SOURCES) -lm -o $@

# The grader's driver launches a kernel as a saved case describes.
$(ROOT)/build/probes/driver:
	@$(MAKE) -s --no-print-directory -C $(ROOT) build/probes/driver

run debug: $(if $(KERNEL),$(BUILD)/reference $(ROOT)/build/probes/driver,all)
	@sh $(ROOT)/harness/run-lab.sh $@ $(BUILD)

ifdef PICTURE_RUNS
PNG_FLAGS = $(shell pkg-config --cflags --libs libpng 2>/dev/null || echo -lpng)
PNG_SOURCES := $(ROOT)/harness/png_tool.c $(wildcard $(ROOT)/common/ocl_array*.c)

$(BUILD)/png_tool: $(PNG_SOURCES) $(HEADERS)
	@echo "  cc    $@"
	@mkdir -p $(@D)
	@$(LAB_COMPILE) $(PNG_SOURCES) $(PNG_FLAGS) -lm -o $@ || \
		{ echo "make picture needs libpng: sudo apt-get install libpng-dev" >&2; exit 2; }

.PHONY: picture
picture: all $(BUILD)/png_tool
	@sh $(ROOT)/harness/run-picture.sh $(BUILD)
endif

check:
	@$(MAKE) -s --no-print-directory -C $(ROOT)
	@$(ROOT)/build/clkit check $(LAB) --from "$$SOURCE" \
		$(if $(SEED),--seed "$$SEED") $(if $(DEVICE),--device "$$DEVICE")

clean:
	rm -rf $(BUILD)
