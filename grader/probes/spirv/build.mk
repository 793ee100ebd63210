# What the driver and the monitor need around the simulator. Link it before build/libsimulator.a.

SPIRV_SOURCES := $(wildcard grader/probes/spirv/*.c) \
	$(patsubst %,grader/base/%.c,encoding event file)

build/libspirv.a: $(call objects,$(SPIRV_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^
