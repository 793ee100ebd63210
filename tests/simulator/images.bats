#!/usr/bin/env bats
# Images in the simulator: the same values as on PoCL, and strays named. SEED=2 draws other values.

load ../helpers/grader

setup_file() {
    cc -std=c11 -g "$ROOT/tests/simulator/images/images.c" -lOpenCL -o "$BATS_FILE_TMPDIR/images"
}

take_program() {
    cp "$BATS_FILE_TMPDIR/images" "$ROOT/tests/simulator/images/images.cl" .
}

# stray TYPE WRITTEN READ SIZE
stray() {
    clkit 1 inspect -- ./images strays "$1"
    says out-of-range-write
    says "Work-item 0 calls write_imagef on $2, but it has only $4 pixels."
    says out-of-range-read
    says "Work-item 1 calls read_imagef on $3, but it has only $4 pixels."
}

@test "every format, type of image and sampler gives PoCL's values" {
    take_program
    ./images values "${SEED:-1}" >pocl.txt
    "$CLKIT" inspect -- ./images values "${SEED:-1}" >simulated.txt
    run awk -f "$ROOT/tests/simulator/images/compare.awk" pocl.txt simulated.txt
    [ "$status" -eq 0 ] || complain "the values differ"
}

@test "a pixel outside any type of image is out of range" {
    take_program
    stray 0 "line, for pixel 7" "line, for pixel -1" 7
    stray 1 "line_buffer, for pixel 6" "line_buffer, for pixel -1" 6
    stray 2 "lines, for pixel 0 of layer 3" "lines, for pixel -1 of layer 0" "3 layers of 5"
    stray 3 "plane, for pixel (0, 4)" "plane, for pixel (0, -1)" "5 x 4"
    stray 4 "planes, for pixel (0, 0) of layer 2" "planes, for pixel (0, -1) of layer 0" \
        "2 layers of 3 x 5"
    stray 5 "volume, for pixel (0, 0, 3)" "volume, for pixel (0, 0, -1)" "5 x 4 x 3"
}
