# Your project's build. clkit runs `make all` and then `make run`, and the rest is yours to change.
# Keep -g, so that feedback can name your lines.
CFLAGS = -std=c11 -g -Wall -Wextra -I../../common
SOURCES = $(wildcard *.c src/*.c ../../common/*.c)
LIBRARIES = $(if $(filter Darwin,$(shell uname)),-framework OpenCL,-lOpenCL) -lm

.PHONY: all run clean

all: build/project

build/project: $(SOURCES) $(wildcard *.h src/*.h)
	mkdir -p build
	$(CC) $(CFLAGS) $(SOURCES) $(LIBRARIES) -o $@

run: build/project
	build/project

clean:
	rm -rf build
