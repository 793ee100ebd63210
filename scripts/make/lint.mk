# Formatting, static analysis and strict compiles. FILES="a.c b.sh" restricts any of them.
#
# The starters are left out, since they are generated and a learner edits them in place. So are
# the folders of deliberate mistakes, and the C that the tests fill in and edit by line.

FILES = $(sort $(patsubst ./%,%,$(shell find . \
	\( -path ./build -o -name .git -o -name node_modules -o -name mistakes -o -name .starter \
	-o -path ./tests/sandbox/hostile/submissions \) -prune -o -type f \
	\( -name '*.[ch]' -o -name '*.def' -o -name '*.cl' -o -name '*.js' -o -name '*.mjs' \
	-o -name '*.py' -o -name '*.sh' -o -name '*.bash' -o -name '*.bats' -o -path ./.ci/run \) -print)))
STARTERS = $(subst /.starter/,/,$(wildcard labs/*/.starter/* tests/course/*/labs/*/.starter/*))
LINTED = $(filter-out $(STARTERS) $(wildcard tests/helpers/fixtures/*.c*),$(FILES))
FORMATTED = $(filter %.c %.h %.def %.cl %.js %.mjs,$(LINTED))
COMPILED = $(filter %.c,$(LINTED))
# The scripts of one page share a folder and a scope.
PAGES = $(patsubst %/,%,$(sort $(dir $(filter grader/%.js,$(LINTED)))))
PYTHON_SCRIPTS = $(filter %.py,$(LINTED))
# The Python scripts of one folder import one another.
PYTHON_FOLDERS = $(patsubst %/,%,$(sort $(dir $(PYTHON_SCRIPTS))))
SHELL_SCRIPTS = $(filter %.sh %.bash %.bats .ci/run,$(LINTED))

# How to parse the file $(1). A solution finds its host.h in the lab's folder.
lint_flags = -std=c11 $(INCLUDES) -Itests/unit \
	$(if $(findstring solutions/,$(1)),-I$(subst solutions/,labs/,$(dir $(1))))
STRICT := -fsyntax-only -fopenmp-simd -Wall -Wextra -Wconversion -Werror
# The analyzer's default budget of paths is several times slower, mostly on the tests' macros.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=20000

# Makes its targets on all cores, and goes on after a failure so that one run shows everything.
LINT_JOBS ?= $(shell nproc)
EACH = --no-print-directory --silent --keep-going --output-sync --jobs=$(LINT_JOBS)

.PHONY: lint typecheck format lint-packages lint-format lint-shell lint-python lint-nothing \
	lint-python-types lint-slide-tools

lint: lint-packages ## check formatting, and run clang-tidy, shellcheck and flake8
	@$(MAKE) $(EACH) lint-format lint-shell lint-python $(COMPILED:%=lint-tidy/%)

typecheck: lint-packages ## compile with gcc, clang, tsc and mypy, with strict warnings as errors
	@$(MAKE) $(EACH) lint-nothing $(PAGES:%=lint-page/%) lint-python-types \
		$(if $(filter slides/%.mjs,$(LINTED)),lint-slide-tools) \
		$(patsubst %,lint-strict/%,$(filter-out tests/%,$(COMPILED)))

format: ## format the C, OpenCL and JavaScript sources in place
	@scripts/install-packages.sh lint
	@$(if $(FORMATTED),clang-format -i $(FORMATTED))

# The sources include the libraries' headers, and the tests include Check's.
lint-packages:
	@scripts/install-packages.sh run test lint

lint-format:
	$(if $(FORMATTED),clang-format --dry-run --Werror $(FORMATTED))

lint-shell:
	$(if $(SHELL_SCRIPTS),shellcheck --external-sources --source-path=SCRIPTDIR $(SHELL_SCRIPTS))

lint-python:
	$(if $(PYTHON_SCRIPTS),flake8 --max-line-length=100 $(PYTHON_SCRIPTS))

# Keeps an empty list of files from meaning the default target.
lint-nothing:

lint-tidy/%:
	clang-tidy --quiet $* -- $(call lint_flags,$*) $(ANALYZER_BUDGET) -fno-caret-diagnostics

lint-page/%:
	tsc --noEmit --allowJs --checkJs --strict --target es2022 $*/*.js

# Debian 12's matplotlib and PyOpenCL have no type annotations.
lint-python-types:
	$(if $(PYTHON_SCRIPTS),mypy --strict --ignore-missing-imports --no-error-summary \
		--cache-dir=build/mypy $(PYTHON_FOLDERS:%=%/*.py))

lint-slide-tools: marp
	tsc --noEmit --allowJs --checkJs --strict --target es2022 --module es2022 --skipLibCheck \
		--moduleResolution node --typeRoots "$$MARP_DIR/node_modules/@types" --types node slides/tools/*.mjs

lint-strict/%:
	gcc $(STRICT) $(call lint_flags,$*) $*
	clang $(STRICT) $(call lint_flags,$*) $*
