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
