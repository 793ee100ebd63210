# The library of primitives in kernels/, its benchmark and its tests.

INCLUDES += -Ikernels
PRIM_SOURCES := $(filter-out kernels/bench/%,$(wildcard kernels/*/*.c))
PRIM_TESTS := $(filter build/tests/kernels/%,$(UNIT_TESTS))

# An installation has no kernels/, since they answer labs.
ifneq ($(PRIM_SOURCES),)

.PHONY: kernels bench-kernels
kernels: build/kernels/libprim.a ## build the library of primitives

build/kernels/libprim.a: $(call objects,$(PRIM_SOURCES) $(COMMON_SOURCES))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

# The assembler embeds a folder's kernels, and the compiler's list of dependencies leaves them out.
$(foreach source,$(PRIM_SOURCES),$(eval \
	$(call objects,$(source)) $(call sanitized_objects,$(source)): $(wildcard $(dir $(source))*.cl)))

build/kernels/bench: $(call objects,$(wildcard kernels/bench/*.c)) build/kernels/libprim.a
	@echo "  link  $@"
	@$(CC) $(LDFLAGS) $^ -lOpenCL -ldl -lm -pthread -o $@

# A peer is built only where it can run. NAME_LIBS holds the libraries that the peer NAME needs.
NVCC ?= nvcc
CUDA_ARCH ?= native
ifneq ($(and $(shell command -v $(NVCC)),$(shell command -v nvidia-smi)),)
PEERS += $(basename $(notdir $(wildcard kernels/bench/peers/*.cu)))
endif
cublas_sgemm_LIBS := -lcublas
clblast_sgemm_LIBS := -lclblast
ifneq ($(shell $(CC) $(CPPFLAGS) -E -include clblast_c.h - </dev/null >/dev/null 2>&1 && echo yes),)
PEERS += clblast_sgemm
endif

build/kernels/peers/%.so: kernels/bench/peers/%.cu $(wildcard kernels/bench/peers/*.*h)
	@echo "  nvcc  $<"
	@mkdir -p $(@D)
	@$(NVCC) -O3 -std=c++17 -arch=$(CUDA_ARCH) -shared -Xcompiler -fPIC $< $($*_LIBS) -o $@

build/kernels/peers/%.so: kernels/bench/peers/%.c kernels/bench/peers/peer.h
	@echo "  cc    $<"
	@mkdir -p $(@D)
	@$(COMPILE) -shared $< $($*_LIBS) -lOpenCL -o $@

bench-kernels: build/kernels/bench $(PEERS:%=build/kernels/peers/%.so) ## time kernels/ beside its peers; DEVICE=gpu ONLY=scan STEPS=1
	@build/kernels/bench --peers build/kernels/peers $(if $(DEVICE),--device '$(DEVICE)') \
		$(if $(filter-out 0,$(STEPS)),--steps) $(TRY:%=--try %) $(ONLY)

$(PRIM_TESTS): build/tests/%: build/sanitized/obj/tests/unit/%.o \
		$(call sanitized_objects,tests/unit/main.c tests/unit/kernels/fixture.c $(PRIM_SOURCES) $(COMMON_SOURCES))
	@mkdir -p $(@D)
	@$(CC) $(LINK_SANITIZERS) $^ -lOpenCL -lm $(shell pkg-config --libs check) -o $@

# tests/kernels/kernels.bats runs these.
ifneq ($(filter kernels,$(or $(ONLY),kernels)),)
test-cli: $(PRIM_TESTS) build/kernels/bench $(patsubst %,build/kernels/peers/%.so,$(filter clblast%,$(PEERS)))
endif

endif
