# `make` builds the grader and `make help` lists the rest.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

include scripts/make/build.mk
include scripts/make/test.mk
include scripts/make/hostile.mk
include scripts/make/fuzz.mk
include scripts/make/lint.mk
include scripts/make/kernels.mk
include scripts/make/calibrate.mk
include scripts/make/microbenchmarks.mk
include scripts/make/portability.mk
include scripts/make/conformance.mk
include scripts/make/install.mk
include scripts/make/slides.mk

.PHONY: demo bench bench-class docs help clean
# A second make, since what is built depends on what has been installed.
demo: ## install what is missing, then grade a small sample class
	@scripts/install-packages.sh run
	@$(MAKE) --no-print-directory --jobs=$(shell nproc) all
	@scripts/demo.sh

bench: all ## time watch, check and grade beside a plain script; scripts/bench.sh lists the settings
	@scripts/bench.sh

bench-class: all ## time grade and export on classes of 300 and 3,000; SIZES="30 300" for others
	@scripts/bench-class.sh

docs: all ## write docs/diagnoses.md
	@build/clkit explain --markdown >docs/diagnoses.md

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | \
		awk -F'|' '{ printf "  make %-14s %s\n", $$1, $$2 }'

clean: ## remove everything built
	rm -rf build
