# Checks the cost model against a real device (docs/cost-model.md). Each step reads and writes
# files in DATA, so the steps can run on different machines.

DATA := build/calibration
CALIBRATED_DEVICE = $(or $(DEVICE),gpu)
CALIBRATED_LABS := $(patsubst scripts/calibration/%/,%,$(wildcard scripts/calibration/[0-9]*/))
CALIBRATION_TOOLS := build/probes/driver $(CALIBRATED_LABS:%=build/calibration/%/reference)

build/calibration/%/reference: build/obj/labs/%/reference.o build/probes/libreference.a
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lm -o $@
.SECONDARY: $(CALIBRATED_LABS:%=build/obj/labs/%/reference.o)

# Runs measure.sh with the arguments $(2). A run that fails leaves the file $(1) as it was.
measure_into = mkdir -p "$(DATA)" && scripts/calibration/measure.sh $(2) >"$(DATA)/$(1).new" && \
	mv "$(DATA)/$(1).new" "$(DATA)/$(1)"

.PHONY: calibrate calibrate-count calibrate-time calibrate-report calibrate-fit calibrate-docs
calibrate: ## compare the cost model with a real GPU; DEVICE=spec chooses it
	@$(MAKE) --no-print-directory --jobs=1 calibrate-time calibrate-count calibrate-report

calibrate-count: probes $(CALIBRATION_TOOLS)
	@$(call measure_into,counts.csv,count)

calibrate-time: $(CALIBRATION_TOOLS)
	@$(call measure_into,device.csv,time "$(CALIBRATED_DEVICE)")
	@$(call measure_into,pocl.csv,time "Portable Computing Language")

calibrate-report:
	@scripts/calibration/analyse.sh report "$(DATA)"
	@scripts/calibration/analyse.sh plot "$(DATA)" >"$(DATA)/calibration.svg"

# These two remake committed files from the committed data.
calibrate-fit:
	@scripts/calibration/analyse.sh weights scripts/calibration/data >build/cost_weights.h
	@cp build/cost_weights.h grader/simulator/watch/cost_weights.h

calibrate-docs:
	@scripts/calibration/analyse.sh plot scripts/calibration/data >build/calibration.svg
	@cp build/calibration.svg docs/

test-cli: $(CALIBRATION_TOOLS)
