#!/usr/bin/env bats
# The harness and lab.mk, on a tiny lab in a copy of the course whose path has a space.

setup_file() {
    scratch=$(mktemp -d)
    export scratch
    mkdir -p "$scratch/my kit/labs/01-tiny"
    cp -R "$BATS_TEST_DIRNAME/../../common" "$BATS_TEST_DIRNAME/../../harness" "$scratch/my kit"
    setup
    cp "$BATS_TEST_DIRNAME"/fixtures/tiny-lab/* .
    printf 'RUNS = twice:n=8 add:n=5 near:guess=11\ninclude ../../harness/lab.mk\n' >Makefile
    make >"$scratch/first-build.txt" 2>&1
}

teardown_file() {
    rm -rf "$scratch"
}

setup() {
    unset MAKEFLAGS MAKELEVEL OCL_DEVICE
    export POCL_CACHE_DIR="$scratch/cache"
    cd "$scratch/my kit/labs/01-tiny" || return
    built=../../build/labs/01-tiny
    folder="$scratch/case $BATS_TEST_NUMBER"
}

reference() {
    "$built/reference" "$@"
}

# refused TEXT COMMAND...
refused() {
    run "${@:2}"
    [ "$status" -eq 2 ] && [[ $output == *"$1"* ]]
}

@test "make builds without warnings, once, and only under build/" {
    [ "$(grep -cv '^  cc ' "$scratch/first-build.txt")" -eq 0 ]
    [ -z "$(make -s)" ]
    [ "$(echo *)" = "Makefile host.c kernel.cl main.c reference.c" ]
}

@test "make run runs every task and compares its outputs" {
    run make run
    [ "$status" -eq 0 ]
    [[ $output == *"y: 8 of 8 values right"*"x: 5 of 5 values right"*"y: 1 of 1 values right"* ]]
}

@test "make run shows unwritten values, goes on, and fails at the end" {
    run make run RUNS="twice:n=20,written=9 twice twice:n=3"
    [ "$status" -ne 0 ]
    [[ $output == *"WRONG y: 9 of 20"*"y[9] is -842150451"*'parameter "n"'*"ok    y: 3 of 3"* ]]
    [ "$(grep -c expected <<<"$output")" -eq 5 ]
}

@test "TASK picks a run, and DEVICE reaches the program" {
    run make run TASK=add DEVICE="no such card"
    [ "$status" -ne 0 ]
    [[ $output == *'matches "no such card"'*"status 1"* && $output != *twice* ]]
    refused 'no run of the task "absent"' make run TASK=absent
}

@test "a tolerance has an edge, and only an infinite one accepts NaN" {
    make run RUNS="near:guess=9 near:guess=0,any=1"
    refused "y[0][0] is 12, expected 10" make run RUNS=near:guess=12
    refused "nan, expected 10" make run RUNS=near:guess=0
}

@test "a seed fixes the inputs" {
    make run TASK=twice SEED=18446744073709551615
    reference make twice 18446744073709551615 "$folder" n=8
    cmp "$folder/in/x.npy" "$built/cases/1-twice/in/x.npy"
    reference make twice 2 "$folder" n=8
    run cmp "$folder/in/x.npy" "$built/cases/1-twice/in/x.npy"
    [ "$status" -eq 1 ]
}

@test "CASE runs a saved case and leaves it as it was" {
    reference make twice 3 "$folder" n=13
    echo "profile gpu 256 256 32768" >"$folder/settings.txt"
    run make run TASK=twice CASE="$folder"
    [[ $status -eq 0 && $output == *"13 of 13"* ]]
    [ ! -e "$folder/out" ]
    make run TASK=twice CASE="$built/cases/1-twice"
    refused "needs TASK" make run CASE="$folder"
    refused "not a saved case" make run TASK=twice CASE=nowhere
}

@test "make debug starts the task under gdb" {
    run make debug TASK=twice <<<"show args"
    [[ $output == *'"twice ."'* ]]
    refused "TASK=name" make debug
}

@test "make check builds the grader and passes the settings on" {
    printf 'all:\n\tprintf "#!/bin/sh\\necho \\"\\$$@\\"\\n" >build/clkit; chmod +x build/clkit\n' \
        >../../Makefile
    run make check SEED=7 DEVICE=cpu
    [ "$output" = "check 01-tiny --from . --seed 7 --device cpu" ]
}

@test "a case's folder has the documented files, and none from an earlier case" {
    reference make everything 1 "$folder" n=5
    [ "$(cat "$folder/launch.txt")" = "options -DTILE=4
global 8 2
local 4 1
scalar n
input a
inout x
output b float 2 3
scratch tile 64" ]
    [ "$(cat "$folder/notes.txt")" = "suspect 0 x wrong-values It is 100% wrong.
work add 5 2" ]
    [ "$(cat "$folder/settings.txt")" = "duration add 5 7" ]
    cmp "$folder/suspects/0.npy" "$folder/expected/x.npy"
    run reference compare "$folder"
    [[ $status -eq 0 && $output == *"not compared"* ]]

    reference make twice 1 "$folder" n=5
    [ "$(cd "$folder" && find . -type f | sort | xargs)" = \
        "./expected/y.npy ./in/n.npy ./in/written.npy ./in/x.npy" ]
    run reference compare "$folder"
    [[ $status -eq 1 && $output == "WRONG y: cannot load"* ]]
}

@test "an author's slips are named, with status 2" {
    refused 'no recipe "absent"' reference make absent 1 "$folder"
    refused 'parameter "n"' reference make twice 1 "$folder"
    refused '"n=-1"' reference make twice 1 "$folder" n=-1
    refused 'seed "18446744073709551616"' reference make twice 18446744073709551616 "$folder" n=1
    refused 'argument "ghost"' reference make misnamed 1 "$folder"
    refused "ref_simulate, line 1: expected duration KERNEL" reference make mistimed 1 "$folder"
    refused "cannot read the answer" reference compare "$folder"
    reference make twice 1 "$folder" n=1
    refused 'no task "absent"' "$built/lab" absent "$folder"
    refused 'input "guess"' "$built/lab" near "$folder"
    refused "holds uint, but the task asks for float" "$built/lab" mistyped "$folder"
}

@test "AddressSanitizer sees one element too many, and nothing in a right run" {
    cc -std=c11 -fsanitize=address -I../../common -I../../harness main.c host.c ../../common/*.c \
        ../../harness/lab*.c -lOpenCL -o "$scratch/sanitized"
    reference make twice 1 "$folder" n=3
    "$scratch/sanitized" twice "$folder"
    reference make twice 1 "$folder" n=3 written=4
    run "$scratch/sanitized" twice "$folder"
    [[ $output == *heap-buffer-overflow* ]]
}

@test "SOURCE swaps both files, however old they are, and swaps back" {
    mkdir "$folder"
    sed 's/2 \* value/3 * value/' host.c >"$folder/host.c"
    sed 's/+= 1/+= 2/' kernel.cl >"$folder/kernel.cl"
    touch -t 200001010000 "$folder"/*
    refused "WRONG y: 0 of 8" make run SOURCE="$folder"
    [[ $output == *"WRONG x: 0 of 5"* ]]
    make run
    refused "no host.c in the folder nowhere" make SOURCE=nowhere
}

@test "make clean removes what was built" {
    make clean
    [ ! -e "$built" ]
}
