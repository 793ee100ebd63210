# `make` builds the grader and `make help` lists the rest.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

include make/build.mk
include make/test.mk
-include make/lint.mk

.PHONY: help clean
help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1|\2/p' $(MAKEFILE_LIST) | \
		awk -F'|' '{ printf "  make %-14s %s\n", $$1, $$2 }'

clean: ## remove everything built
	rm -rf build
