#!/usr/bin/env bats
# Evidence that is lost or missing gives an error, and never a pass or a lower score.

load ../helpers/grader
load ../helpers/broken-machine

LAB=04-grid-rounding
LATIN1=$'caf\xe9'

SCRIBBLE='FILE *f = fopen(getenv("CLKIT_EVENTS"), "a"); fputs("{\"event\":\"fin", f); fclose(f);'

# record_is STATUS SCORE, of the record in $output
record_is() {
    [ "$(jq -r '"\(.status) \(.score)"' <<<"$output")" = "$1 $2" ] || complain "expected $1 $2"
}

# use_grader_without PROBE: in its place is a library that loads and does nothing.
use_grader_without() {
    mkdir "$SCRATCH/build"
    cp -R "$CLKIT" "$ROOT/build/probes" "$SCRATCH/build"
    cc -shared -x c /dev/null -o "$SCRATCH/build/probes/$1"
    CLKIT=$SCRATCH/build/clkit
}

# A program that launches a kernel, for clkit inspect. It is built in the folder $1.
build_program() {
    mkdir "$1"
    cp "$ROOT/tests/probes/inspect/launch.c" "$1"
    cp "$BATS_TEST_DIRNAME/fixtures/leak.c" "$1"
    (cd "$1" && cc -D_GNU_SOURCE -I"$ROOT/common" -c "$ROOT"/common/*.c &&
        for name in launch leak; do
            cc -g -D_GNU_SOURCE -I"$ROOT/common" $name.c ./*.o -lOpenCL -lm -o $name
        done)
    echo 'kernel void k(global const int *in, global int *out, local int *scratch, uint n)
          { if (get_global_id(0) < n) out[get_global_id(0)] = 1; }' >k.cl
}

@test "a hidden case for a counted kernel costs a right answer nothing" {
    export CLKIT_COURSE=$SCRATCH/course
    mkdir -p "$CLKIT_COURSE"/{labs,solutions}
    cp -R "$ROOT/labs/$LAB" "$CLKIT_COURSE/labs"
    cp -R "$ROOT/solutions/$LAB" "$CLKIT_COURSE/solutions"
    printf '[hidden]\nformat = 1\n[kernel saxpy]\ncase unseen = n=77 local=16\n' \
        >"$CLKIT_COURSE/solutions/$LAB/hidden.ini"
    answer $LAB class/right
    clkit 0 grade class --lab 04 --out out --seed 1
    output=$(cat "out/students/right/$LAB.json")
    record_is graded 100
}

@test "a byte that is not UTF-8 in TMPDIR changes neither the score nor the line" {
    export TMPDIR=$TMPDIR/$LATIN1
    mkdir -m 755 "$TMPDIR"
    answer $LAB mine one-group-too-many
    clkit 1 check 04 --from mine --seed 1 --format json
    record_is graded 75
    jq -e '.checks[].diagnoses[]? | select(.id == "group-too-many") | .line > 0' <<<"$output"
}

@test "an event that cannot be read is an error where the check would have passed" {
    use_tiny_course
    host_that mine "$SCRIBBLE"
    clkit 3 check 1 --from mine --format json
    record_is error 70
    says "cannot be read"
}

@test "spoiling the events excuses no wrong answer and no crash" {
    use_tiny_course
    for mistake in 'return;' 'abort();'; do
        host_that mine "$SCRIBBLE $mistake"
        clkit 1 check 1 --from mine --format json
        record_is graded 0
    done
}

@test "a simulator that never watched passes no kernel" {
    use_tiny_course
    answer 2-on-device mine
    driver_that_watches_nothing
    clkit 3 check --all 2 --from mine
    never_says "PASS kernel-safety"
    never_says FAIL
    says "never reported that it was watching"
}

@test "a monitor that never watched is not the student's fault" {
    use_tiny_course
    answer 2-on-device mine
    use_grader_without monitor.so
    clkit 3 check --all 2 --from mine
    never_says "PASS safety"
    never_says FAIL
}

@test "inspect finds the line in a folder of any name, and passes nothing that it did not see" {
    build_program "$LATIN1"
    clkit 1 inspect -- "$LATIN1/leak"
    says "caf?/leak.c:5: leaked-object"
    clkit 0 inspect -- "$LATIN1/launch" k.cl k
    # shellcheck disable=SC2016 # the inner shell expands these
    clkit 3 inspect -- sh -c 'echo "{" >>"$CLKIT_EVENTS"; "$0" k.cl k' "$LATIN1/launch"
    says "cannot be read"
}
