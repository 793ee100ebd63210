# Tests the cost model against a real device (docs/cost-model.md). Each step reads and writes files
# in DATA, so the steps can run on different machines.

DATA := build/calibration
KERNEL_SET := scripts/calibration/kernels
CALIBRATED_LABS := $(shell sed -n 's/^\([0-9][^,]*\),.*/\1/p' scripts/calibration/labs.csv 2>/dev/null)
calibrate = scripts/calibration/calibrate.py $(1) --kernels "$(KERNEL_SET)" --data "$(DATA)"

build/calibration/%/reference: build/obj/labs/%/reference.o build/probes/libreference.a
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lm -o $@
.SECONDARY: $(CALIBRATED_LABS:%=build/obj/labs/%/reference.o)

.PHONY: calibrate calibrate-packages calibrate-tools calibrate-count calibrate-time \
	calibrate-report calibrate-docs
calibrate: ## compare the cost model with a real GPU; DEVICE=spec chooses it
	@$(MAKE) --no-print-directory --jobs=1 calibrate-time calibrate-count calibrate-report

calibrate-packages:
	@scripts/install-packages.sh run calibration

calibrate-tools: probes $(CALIBRATED_LABS:%=build/calibration/%/reference)

calibrate-count: calibrate-packages calibrate-tools
	@$(call calibrate,count)

calibrate-time: calibrate-packages calibrate-tools
	@$(call calibrate,time) --device "$(or $(DEVICE),gpu)"

calibrate-report: calibrate-packages
	@$(call calibrate,report)
	@$(call calibrate,plot) "$(DATA)/calibration.svg"

# Counts the committed kernels again, and remakes what the docs show of them.
calibrate-docs: calibrate-packages calibrate-tools
	@scripts/calibration/calibrate.py count
	@scripts/calibration/calibrate.py plot docs/calibration.svg
	@scripts/calibration/calibrate.py report

test-cli: calibrate-tools
