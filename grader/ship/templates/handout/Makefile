# `make` builds the grader and `make help` lists the rest.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

include scripts/make/build.mk

FIRST_LAB := $(patsubst %/lab.ini,%,$(firstword $(sort $(wildcard labs/*/lab.ini))))

.PHONY: ready demo test help clean
# A second make, since what is built depends on what has been installed.
ready:
	@sh scripts/install-packages.sh run
	@$(MAKE) --no-print-directory --jobs=$(shell nproc) all

# Status 1 means that points were lost, as a starter's are.
demo: ready ## install what is missing, build, and try the grader on a starter
	build/clkit doctor
	build/clkit check $(FIRST_LAB) --from $(FIRST_LAB)/.starter || test $$? -eq 1
	@echo
	@echo "The grader works: that was an empty starter, which scores 0."
	@echo "Next, read $(FIRST_LAB)/README.md and run: build/clkit watch"

test: ready ## install what is missing, build, and grade the labs that you have started
	build/clkit check --started

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | \
		awk -F'|' '{ printf "  make %-6s %s\n", $$1, $$2 }'

clean: ## remove everything built
	rm -rf build
