# Builds the grader and its probes. Every path is relative, so the checkout's may hold spaces.

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# gcc 12's AddressSanitizer can die at random in a movable program.
LINK_SANITIZERS := $(SANITIZERS) -no-pie
XML_INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libxml-2.0 2>/dev/null))
VERSION := $(shell tr -cd '0-9A-Za-z.+~-' <VERSION)
INCLUDES := -D_GNU_SOURCE -DCLKIT_VERSION='"$(VERSION)"' -Igrader -Icommon -Iharness $(XML_INCLUDES)
COMPILE = $(CC) -std=c11 $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -fPIC -MMD -MP
GRADER_LIBS := -ljansson -lcsv -lnettle -lseccomp -larchive -lyaml -lxml2 -lpng -lm -pthread

objects = $(patsubst %,build/obj/%.o,$(basename $(1)))
sanitized_objects = $(patsubst %,build/sanitized/obj/%.o,$(basename $(1)))

COMMON_SOURCES := $(wildcard common/*.c)
# The grader shares the error codes and the readers of a case's files, which call no OpenCL.
GRADER_SOURCES := $(filter-out grader/probes/%,$(wildcard grader/*/*.c grader/class/*/*.c)) \
	$(wildcard common/ocl_array*.c) common/ocl_error_codes.c harness/case_format.c

.PHONY: all probes
all: build/clkit probes ## build the grader, build/clkit

build/clkit: $(call objects,$(GRADER_SOURCES))
	@echo "  link  $@"
	@$(CC) $(LDFLAGS) $^ $(GRADER_LIBS) -o $@

build/sanitized/clkit: $(call sanitized_objects,$(GRADER_SOURCES))
	@echo "  link  $@"
	@$(CC) $(LDFLAGS) $(LINK_SANITIZERS) $^ $(GRADER_LIBS) -o $@

build/obj/%.o: %.c
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(COMPILE) -c $< -o $@

# Optimising takes longer than it saves in the tests, and a report needs only the numbers of lines.
build/sanitized/obj/%.o: %.c
	@echo "  cc    $< (sanitized)"
	@mkdir -p $(@D)
	@$(COMPILE) -Og -g1 $(SANITIZERS) -c $< -o $@

# The assembler embeds these, and the compiler's list of dependencies leaves them out.
$(foreach kind,objects sanitized_objects,$(call $(kind),$(wildcard grader/report/*_page.c))): \
	$(wildcard grader/report/*/*)

$(foreach kind,objects sanitized_objects,$(call $(kind),grader/cli/main.c grader/cli/help.c grader/run/compile.c)): VERSION

include grader/simulator/build.mk grader/probes/build.mk

-include $(shell find build/obj build/sanitized/obj -name '*.d' 2>/dev/null)
