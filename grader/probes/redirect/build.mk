# Always optimised, since its dlopen must end in a jump.

probes: build/probes/redirect.so

build/probes/redirect.so: grader/probes/redirect/redirect.c
	@echo "  link  $@"
	@mkdir -p $(@D)
	@$(CC) -std=c11 $(WARNINGS) $(INCLUDES) -O2 -fPIC -shared $< -ldl -o $@
