# The misbehaving submissions of tests/sandbox/hostile/, graded under each set of protections.

build/tests/hostile/witness: tests/sandbox/hostile/witness.c
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) $< -o $@

.PHONY: test-hostile test-sandbox
test-hostile: all build/tests/hostile/witness ## misbehaving submissions: all in two settings, some in the rest
	@bats --tap tests/sandbox/hostile/hostile.bats

test-sandbox: all build/tests/hostile/witness ## every misbehaving submission in every setting
	@HOSTILE_FULL=1 bats --tap tests/sandbox/hostile/hostile.bats
