#!/usr/bin/env bats
# make portability, on a copy of one lab whose path has a space. The device is PoCL, with groups
# too small for the case n2000.

setup_file() {
    COPY="$(mktemp -d)/portable kit"
    export COPY
    cd "$BATS_TEST_DIRNAME/../.." || return
    mkdir "$COPY"
    cp -R --parents Makefile VERSION scripts/make common harness grader \
        labs/02-vector-add solutions/02-vector-add tests/portability "$COPY"
}

teardown_file() {
    rm -rf "${COPY%/*}"
}

setup() {
    local original=$BATS_TEST_DIRNAME/../..
    unset MAKEFLAGS LAB DEVICE SEED CASES
    export POCL_MAX_WORK_GROUP_SIZE=256
    cd "$COPY" || return
    cp "$original/solutions/02-vector-add/kernel.cl" solutions/02-vector-add
    cp "$original/tests/portability/known-faults.txt" tests/portability
    rm -f tests/portability/faults/*
    cp tests/portability/fixtures/lab.ini labs/02-vector-add
}

# portability STATUS [VARIABLE=VALUE...]: make turns every failure into 2.
portability() {
    run make portability CFLAGS=-O0 DRIVERS=libpocl.so.2 "${@:2}"
    echo "$output"
    [ "$status" -eq "$1" ]
}

shows() {
    grep -qE -- "$1" <<<"$output"
}

break_kernel() {
    echo 'kernel void vector_add(global const float *a, global const float *b, global float *c)
        { c[get_global_id(0)] = a[get_global_id(0)]; }' >solutions/02-vector-add/kernel.cl
}

# add_fault VALUE: a reproducer that fails unless VALUE is 1.
add_fault() {
    printf '// Expect: 1\nkernel void reproduce(global const int *in, global int *out) %s\n' \
        "{ out[get_global_id(0)] = $1; }" >tests/portability/faults/made-up.cl
}

@test "a right solution passes, and the table says what was left out" {
    portability 0 LAB=2
    shows '^Loader: .*libOpenCL'
    shows '^Device 1: .*Portable Computing Language, driver [0-9]'
    shows '^\| 02-vector-add +\| 1 ok, 1 left out +\|$'
}

@test "a wrong kernel fails, and its case is shown and kept" {
    break_kernel
    portability 2
    shows '^\| 02-vector-add +\| 2 FAILED'
    shows '^FAILED 02-vector-add add/n5 \(n=5, seed 1\) on device 1: PoCL'
    shows 'WRONG c: 0 of 5 values right'
    [ -f "$(sed -n 's/^ *The case is in //p' <<<"$output" | head -n 1)/out/c.npy" ]
}

@test "a kernel that no task reaches is launched by itself" {
    sed -i '/^case n5/d' labs/02-vector-add/lab.ini
    portability 0
    shows '\| 1 ok, 1 left out'
    break_kernel
    portability 2
    shows '^FAILED 02-vector-add vector_add/kernel-n6 '
}

@test "a lab that ran no case is no pass" {
    printf '[task add]\ncase n2000 = n=2000 device=large\n' >labs/02-vector-add/lab.ini
    portability 2
    shows 'FAILED: no case ran'
}

@test "a known fault excuses only its cases, and only while its reproducer fails" {
    break_kernel
    add_fault 0
    printf '02-vector-add add/* made-up\r\n' >>tests/portability/known-faults.txt
    portability 2
    shows '\| 1 FAILED, 1 known'
    printf '02-vector-add vector_add/* made-up' >>tests/portability/known-faults.txt
    portability 0
    shows '\| 2 known'
    shows 'fault: made-up +\| shows'
    add_fault 1
    portability 2
    shows '\| 2 FAILED'
    shows 'fault: made-up +\| absent'
}

@test "a kernel that never ends is stopped" {
    printf '[task add]\ncase n1 = n=1\n' >labs/02-vector-add/lab.ini
    echo 'kernel void vector_add(global float *a, global float *b, volatile global float *c)
        { for (;;) c[0] = 1; }' >solutions/02-vector-add/kernel.cl
    portability 2 CASE_SECONDS=1
    shows 'did not end within 1 seconds'
}

@test "an unknown lab, device or driver and a bad number are refused" {
    portability 2 LAB=99
    shows 'No lab with a solution matches "99"'
    portability 2 DEVICE=abacus
    shows 'No OpenCL device matches "abacus"'
    portability 2 DRIVERS=libabsent.so
    shows 'libabsent.so is not installed'
    portability 2 CASES=0
    shows 'CASES must be a number'
}

@test "lab.ini's continued lines, commas, comments, late recipes and CRLF are understood" {
    printf '%s\r\n' $'\xef\xbb\xbf[lab]' '[kernel k]' 'case a = n=1, m=2 ; why' \
        '    device=small kernel-limit=k:8 z=3' 'recipe = r' '[task t]' 'case b =' '[check c]' 'case = a' 'hint = x' \
        '    case d = [4]' >cases.ini
    [ "$(awk -f tests/portability/cases.awk cases.ini | tr -s ' ')" = "task t t b medium
kernel k r a small n=1 m=2 z=3" ]
}
