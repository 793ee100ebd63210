# The lecture slides. slides/README.md says how to write a deck.

# The folder that holds Marp's node_modules. Several checkouts may share one.
MARP_DIR ?= build/marp
export MARP_DIR

EXAMPLES := $(patsubst slides/examples/%/main.c,build/examples/%,$(wildcard slides/examples/*/main.c))

build/examples/%: build/obj/slides/examples/%/main.o $(call objects,$(COMMON_SOURCES))
	@mkdir -p $(@D)
	@$(CC) $(LDFLAGS) $^ -lOpenCL -lm -o $@
.PRECIOUS: build/obj/%.o

.PHONY: slides slide-pictures slide-inputs test-slides marp week-7-test

marp:
	@scripts/install-marp.sh "$$MARP_DIR"

# A second make, since what is built depends on what has been installed.
slide-inputs: marp
	@scripts/install-packages.sh run
	@$(MAKE) --silent --no-print-directory --jobs=$(shell nproc) all \
		$(filter build/examples/$(DECK)%,$(EXAMPLES))

slides: slide-inputs ## build the lectures in build/slides/; DECK=04 builds one, PDF=no skips the PDFs
	@node slides/tools/main.mjs $(if $(filter no,$(PDF)),html,pdf) $(DECK)

slide-pictures: slide-inputs ## draw DECK=04's slides as contact sheets, and report what does not fit
	@node slides/tools/main.mjs pictures $(DECK)

week-7-test: all ## write the test on weeks 1 to 6, and its key, in build/quiz/; SEED=2 draws another
	@build/clkit quiz --test slides/week-7-test.ini --out build/quiz $(if $(SEED),--seed $(SEED))

test-slides: slide-inputs ## the slides' tools, examples and layout; DECK=04 takes one deck
	@DECK='$(DECK)' node --test tests/slides/tools.test.mjs tests/slides/examples.test.mjs
	@DECK='$(DECK)' scripts/run-browser-tests.sh tests/slides/decks.test.mjs
