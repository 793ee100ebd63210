#!/usr/bin/env bats
# The Gradescope autograder, on the tiny course. tests/roots/test-gradescope.sh builds a real one.
# shellcheck disable=SC2154 # Bats sets $status and $output

load ../helpers/grader
load ../helpers/broken-machine

results() { jq -er "$1" "${2:-results.json}"; }

# The tiny course, with all that a package takes from a course.
use_shippable_course() {
    use_tiny_course
    cp -r "$ROOT"/{VERSION,common,harness,grader,scripts} "$CLKIT_COURSE"
    mkdir "$HOST_LAB/.starter"
    echo '// Write it here.' | tee "$HOST_LAB/.starter/host.c" >"$HOST_LAB/host.c"
    printf '[hidden]\nformat = 1\n[task twice]\ncase secret-size = n=4321\n' \
        >"$CLKIT_COURSE/solutions/1-on-host/hidden.ini"
}

# Gradescope's folders. The grader that is under test stands in for the one that setup.sh builds.
lay_out_autograder() {
    use_shippable_course
    clkit 0 package gradescope 1 lab.zip
    unpack_autograder
}

unpack_autograder() {
    export AUTOGRADER="$PWD/auto grader"
    mkdir -p "$AUTOGRADER"/{source,submission}
    bsdtar -xf lab.zip -C "$AUTOGRADER/source"
    mkdir "$AUTOGRADER/source/kit/build"
    ln -s "$CLKIT" "$AUTOGRADER/source/kit/build/clkit"
    export CLKIT_COURSE=$AUTOGRADER/source/kit
}

run_autograder() {
    run "$AUTOGRADER/source/run_autograder"
    [ "$status" -eq 0 ]
    cp "$AUTOGRADER/results/results.json" .
}

@test "check --format gradescope gives each check its points and its feedback, as text" {
    use_tiny_course
    host_that work 'fputs("<b>\033[31m\377\"\n", stderr); exit(4);'
    "$CLKIT" check 1 --from work --format gradescope >results.json || [ $? -eq 1 ]
    [ "$(results '[.score, .extra_data.standing] | join(" ")')" = "0 graded" ]
    [ "$(results '[.tests[] | "\(.name) \(.score)/\(.max_score)"] | join(",")')" = \
        "outputs 0/70,safety 0/30" ]
    results '[., .tests[]] | all(.output_format == "text")'
    results '.tests[0].output | contains("exit-status") and contains("<b>?[31m?\"")'
}

@test "a package has a leaderboard only on request, and only for a lab with a cost" {
    clkit 2 package gradescope 02 lab.zip --leaderboard
    says "nothing for a leaderboard to rank"
    clkit 0 package gradescope 09 lab.zip
    [[ $(bsdtar -xOf lab.zip settings.sh) != *LEADERBOARD* ]]
    clkit 0 package gradescope 09 lab.zip --leaderboard
    unpack_autograder
    cp "$ROOT/solutions/09-transpose/kernel.cl" "$AUTOGRADER/submission"
    run_autograder
    results '.leaderboard | length == 1 and .[0].value > 0 and .[0].order == "asc"'
}

@test "a package holds the hidden cases and no solution, and comes out the same twice" {
    use_shippable_course
    cp "$CLKIT_COURSE/solutions/1-on-host/host.c" "$HOST_LAB"
    sed -i 's/$/\r/' "$CLKIT_COURSE/grader/ship/templates/gradescope/setup.sh"
    clkit 0 package gradescope 1 lab.zip
    says "hidden cases, so keep it from students"
    mkdir unpacked
    bsdtar -xf lab.zip -C unpacked
    [ -x unpacked/setup.sh ]
    [ -x unpacked/run_autograder ]
    grep -qx 'FROM debian:13' unpacked/Dockerfile
    diff -r "$ROOT/grader/simulator" unpacked/kit/grader/simulator
    [ "$(grep -c $'\r' unpacked/setup.sh)" = 0 ]
    [ "$(find unpacked/kit/solutions -type f)" = unpacked/kit/solutions/1-on-host/hidden.ini ]
    [ "$(ls unpacked/kit/labs)" = 1-on-host ]
    [ "$(cat unpacked/kit/labs/1-on-host/host.c)" = '// Write it here.' ]
    clkit 0 package gradescope 1 again.zip
    cmp lab.zip again.zip
}

@test "a course of labs alone makes a package, and is told of a header that stays behind" {
    mkdir -p mine/labs
    cp -R "$ROOT/labs/02-vector-add" mine/labs/20-my-own
    touch mine/labs/20-my-own/helpers.h
    CLKIT_COURSE=mine clkit 0 package gradescope 20 lab.zip
    says "Course: $(realpath mine). Left out labs/20-my-own/helpers.h."
    never_says "my-own/host.h"
    bsdtar -tf lab.zip setup.sh kit/grader/cli/main.c kit/labs/20-my-own/lab.ini
}

@test "a course's own scripts replace the built-in ones, even those that name make/build.mk" {
    mkdir -p mine/{labs,templates/gradescope}
    cp -R "$ROOT/labs/02-vector-add" mine/labs
    echo 'make -f make/build.mk CFLAGS=-O3' >mine/templates/gradescope/setup.sh
    echo 'echo mine' >mine/templates/gradescope/run_autograder.sh
    CLKIT_COURSE=mine clkit 0 package gradescope 02 lab.zip
    [ "$(bsdtar -xOf lab.zip setup.sh)" = 'make -f scripts/make/build.mk CFLAGS=-O3' ]
    [ "$(bsdtar -xOf lab.zip run_autograder)" = 'echo mine' ]
    bsdtar -xOf lab.zip Dockerfile | cmp - "$ROOT/grader/ship/templates/gradescope/Dockerfile"
    CLKIT_COURSE=mine clkit 2 package gradescope 02 lab.zip --hold due
    says "does not pass --hold"
}

@test "a wrong call to package names its cause and writes nothing" {
    clkit 2 package gradescope 04
    says "usage: clkit package gradescope LAB FILE.zip"
    clkit 2 package canvas 04 lab.zip
    says "not for 'canvas'"
    clkit 2 package gradescope 04 host.c
    says "must end in .zip"
    clkit 2 package gradescope 04 lab.zip --timeout 10
    says "--timeout takes a whole number from 30"
    clkit 2 package gradescope 99 lab.zip
    says "there is no lab '99'"
    clkit 2 package gradescope 04 absent/lab.zip
    says "there is no folder absent"
    [ -z "$(ls)" ]
}

@test "the autograder finds a nested upload, and closes its folder" {
    lay_out_autograder
    host_that work ''
    mkdir -p "$AUTOGRADER/submission/My Lab/src"
    sed 's/$/\r/' work/host.c >"$AUTOGRADER/submission/My Lab/src/HOST.C"
    run_autograder
    [ "$(results .score)" = 100 ]
    results '.output | contains("host.c was taken from My Lab/src/HOST.C")'
    [ "$(stat -c %a "$AUTOGRADER")" = 700 ]
}

seed_of_run() { run_autograder && results '.output | capture("seed (?<n>[0-9]+)").n'; }

@test "a rerun has the same seed, and other files or another course's secret have another" {
    lay_out_autograder
    host_that "$AUTOGRADER/submission" 'if (x[0] > 0) return;'
    first=$(seed_of_run)
    mv results.json first.json
    [ "$(seed_of_run)" = "$first" ]
    cmp first.json results.json
    echo '// again' >>"$AUTOGRADER/submission/host.c"
    second=$(seed_of_run)
    [ "$second" != "$first" ]
    rm -r "$AUTOGRADER/source" "$SCRATCH/tiny course/.clkit"
    CLKIT_COURSE="$SCRATCH/tiny course" clkit 0 package gradescope 1 lab.zip
    unpack_autograder
    third=$(seed_of_run)
    [ "$third" != "$second" ]
}

@test "held results show nothing of the score or the seed" {
    use_shippable_course
    clkit 2 package gradescope 1 lab.zip --hold friday
    says "takes due or published"
    clkit 2 package gradescope 1 lab.zip --hold due --leaderboard
    says "a leaderboard would show"
    clkit 0 package gradescope 1 lab.zip --hold due
    unpack_autograder
    host_that "$AUTOGRADER/submission" ''
    run_autograder
    results '.score == 100 and ([., .tests[]] | all(.visibility == "after_due_date"))'
    results '.output | contains("has arrived") and (test("100|seed") | not)'
    results '.tests[0].output | contains("100/100")'
}

@test "a lab that is kernels alone is graded by its package" {
    clkit 0 package gradescope 00 lab.zip
    unpack_autograder
    cp "$ROOT/solutions/00-first-kernels/kernel.cl" "$AUTOGRADER/submission"
    run_autograder
    [ "$(results '[.score, .extra_data.standing] | join(" ")')" = "100 graded" ]
}

@test "the autograder runs the hidden cases and shows nothing of them" {
    lay_out_autograder
    host_that "$AUTOGRADER/submission" \
        'if (n > 10) { fprintf(stderr, "leak%s %zu\n", "ed", n); exit(1); }'
    run_autograder
    [ "$(results .score)" = 0 ]
    output=$(results '.output, .tests[].output' | sed 's/seed [0-9]*//')$output
    says "a hidden case"
    never_says leaked
    never_says 4321
    never_says secret-size
}

@test "an empty upload is a zero, and a broken grader is not" {
    lay_out_autograder
    run_autograder
    [ "$(results '[.score, .extra_data.standing] | join(" ")')" = "0 graded" ]
    results '.tests[0].output | contains("The submission has no host.c")'

    echo '#error broken' >>"$CLKIT_COURSE/labs/1-on-host/reference.c"
    run_autograder
    says "#error broken"
    results '.extra_data.standing == "error" and (.output | startswith("THIS IS NOT A GRADE"))'
    results '.tests | length == 2 and all(has("score") | not)'

    rm "$AUTOGRADER/source/kit/build/clkit"
    run_autograder
    results '.extra_data.standing == "error" and (.output | startswith("THIS IS NOT A GRADE"))'
}

@test "a user id alone keeps code out of the autograder's folder, and less is refused" {
    lay_out_autograder
    echo earlier results >"$AUTOGRADER/submission_metadata.json"
    host_that "$AUTOGRADER/submission" \
        "if (fopen(\"$AUTOGRADER/submission_metadata.json\", \"r\")) exit(1);"
    CLKIT_SANDBOX_WITHOUT=namespaces,landlock,broker,user run_autograder
    says "the sandbox is weak here"
    results '.extra_data.standing == "error"'

    [ "$(id -u)" = 0 ] || return 0
    export CLKIT_SANDBOX_WITHOUT=namespaces,landlock,broker
    run_autograder
    [ "$(results .score)" = 100 ]
    chmod 755 "$AUTOGRADER" # the control: with the folder open, the same code reads the file
    clkit 0 autograde 1 "$AUTOGRADER/submission" --out results.json
    [ "$(results .score)" = 0 ]
}

@test "a memory hog is stopped below the machine's size" {
    use_tiny_course
    edit "$HOST_LAB/lab.ini" 's/memory-mb = 512/memory-mb = 2048/; s/cpu-seconds = 2/cpu-seconds = 20/'
    host_that work 'for (int i = 0; i < 70; i++) memset(malloc(10 << 20), 1, 10 << 20); sleep(9);'
    edit work/host.c '1i #include <unistd.h>'
    clkit 0 autograde 1 work --out results.json
    results '.tests[0].output | contains("stopped at 512 MiB")'
}

# The host sleeps for longer than the deadline, and for less than the lab allows.
@test "the deadline keeps the kernel's points and blames nobody for the rest" {
    use_tiny_course
    answer 2-on-device work
    edit work/host.c 's/^    cl_program program/    sleep(50);\n&/; 1i #include <unistd.h>'
    for seconds in 3 9 27; do # a busy machine may need longer to reach the host
        clkit 3 autograde 2 work --out results.json --deadline "$seconds"
        [ "$(results .score)" != 50 ] || break
    done
    [ "$(results .score)" = 50 ]
    results '.output | startswith("THIS IS NOT A GRADE")'
    [ "$(results '[.tests[] | select(has("score") | not) | .name] | join(",")')" = \
        "outputs: NOT GRADED (worth 20),safety: NOT GRADED (worth 30)" ]
}

@test "setup.sh fails on a system that cannot grade, even if the starter would not show it" {
    lay_out_autograder
    # The packages are here already, and so is the grader.
    echo : >"$CLKIT_COURSE/scripts/install-packages.sh"
    echo 'all:' >"$CLKIT_COURSE/scripts/make/build.mk"
    run "$AUTOGRADER/source/setup.sh"
    [ "$status" -eq 0 ]
    says "The autograder for 1-on-host is ready."
    pocl_builds_nothing
    run "$AUTOGRADER/source/setup.sh"
    [ "$status" -eq 1 ]
    says "FAIL PoCL"
    says "this system cannot grade"
}
