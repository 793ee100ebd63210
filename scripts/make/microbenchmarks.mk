# Measures a GPU for the cost model's constants (docs/cost-model.md).

MICROBENCHMARKS := scripts/calibration/microbenchmarks

build/calibration/microbenchmarks: $(call objects,$(MICROBENCHMARKS)/host.c $(COMMON_SOURCES))
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lm -o $@

# A step that fails leaves the committed file as it was.
.PHONY: calibrate-gpu calibrate-constants
calibrate-gpu: build/calibration/microbenchmarks ## measure the cost model's constants on a GPU; DEVICE=spec chooses it
	@(cd $(MICROBENCHMARKS) && ../../../$< --device "$(or $(DEVICE),gpu)") >build/calibration/results.csv
	@$(MAKE) --no-print-directory calibrate-constants RESULTS=build/calibration/results.csv
	@cp build/calibration/results.csv $(MICROBENCHMARKS)/

calibrate-constants: RESULTS = $(MICROBENCHMARKS)/results.csv
calibrate-constants:
	@mkdir -p build
	@$(MICROBENCHMARKS)/constants.py "$(RESULTS)" >build/gpu.h
	@cp build/gpu.h grader/simulator/cost/

test-cli: build/calibration/microbenchmarks
