#!/usr/bin/env bats
# kernels/: its unit tests again in the simulator, and its benchmark.

setup() {
    cd "$BATS_TEST_DIRNAME/../.." || return
}

# Runs tests/unit/kernels/test_$1.c in the simulator, once for each further argument's limits.
clean_in_simulator() {
    local program=build/tests/kernels/test_$1 profile
    shift
    for profile in "$@"; do
        build/clkit inspect --profile "$profile" -- "$program"
    done
}

# The simulator builds a kernel in a tenth of the time that PoCL takes.
simulate() { CLKIT_SIMULATE=1 LD_PRELOAD=$PWD/build/probes/monitor.so run "$@"; }

@test "the frame is clean in the simulator" {
    clean_in_simulator core large
}

@test "the example in kernels/README.md builds, and runs from another folder" {
    work=$(mktemp -d)
    sed -n '/^#include <stdio.h>/,/^}/p' kernels/README.md >"$work/example.c"
    cc -Ikernels -Icommon "$work/example.c" build/kernels/libprim.a -lOpenCL -lm -o "$work/example"
    cd "$work"
    run ./example
    rm -r "$work"
    [ "$output" = 9 ]
}

# Reduce, scan and histogram

@test "reduce is clean in the simulator" {
    clean_in_simulator reduce large tight
}

@test "scan is clean in the simulator" {
    clean_in_simulator scan small tight
}

@test "histogram is clean in the simulator" {
    clean_in_simulator histogram small tight
}

# Sorting and random numbers

@test "the sort is right and clean in the simulator" {
    clean_in_simulator sort large tight
}

@test "the random generator is right and clean in the simulator" {
    clean_in_simulator random large tight
}

# Matrices

@test "transpose and SGEMM are clean in the simulator" {
    clean_in_simulator matrix large small tight
}

# CLBlast builds in a moment in the simulator, and in many seconds on PoCL.
@test "every step of transpose and SGEMM, and CLBlast, pass the benchmark's check" {
    [ -e build/kernels/peers/clblast_sgemm.so ] || [ -n "${CI-}" ] || skip "CLBlast is not installed"
    simulate build/kernels/bench --size 5 --runs 1 --steps --peers build/kernels/peers \
        transpose sgemm
    [ "$status" -eq 0 ]
    [[ $output == *'lab 09'*'lab 13'*'of the speed of CLBlast'* ]]
}

# The benchmark

@test "the benchmark checks every step of four primitives" {
    simulate build/kernels/bench --steps --size 19 --runs 1 --try scan.GROUP=2 \
        reduce scan histogram random
    echo "$output"
    [ "$status" -eq 0 ]
    [[ $output == *'lab 12'*'scan.GROUP=2'*'tuned'*"of the copy's bandwidth"* ]]
}

@test "the benchmark fails on a wrong result, and gives it no time" {
    peers=$(mktemp -d)
    echo 'const char *peer_run(const void *job) { return 0; }' |
        cc -x c -shared -fPIC - -o "$peers/clblast_sgemm.so"
    simulate build/kernels/bench --size 3 --runs 1 --peers "$peers" sgemm
    rm -r "$peers"
    echo "$output"
    [ "$status" -eq 1 ]
    [[ $output == *CLBlast*'WRONG RESULT'* && $output != *'speed of CLBlast'* ]]
}

@test "the benchmark names what is wrong with its arguments" {
    run build/kernels/bench nothing
    [ "$status" -eq 2 ]
    [[ $output == *'no primitive called "nothing"'* ]]
    run build/kernels/bench --runs 0
    [ "$status" -eq 2 ]
    run build/kernels/bench --try scan.NOTHING=1
    [ "$status" -eq 2 ]
    [[ $output == *'no parameter called "scan.NOTHING"'* ]]
}
