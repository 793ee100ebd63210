#!/usr/bin/env bats
# A student's own headers are part of the work, and an edit to a given file is not.

load ../helpers/grader
load ../helpers/student-course

# An answer to the tiny lab 2 whose host and kernel both need headers, one of them in a folder.
answer_with_headers() {
    answer 2-on-device "$1"
    mkdir "$1/util"
    echo '#define BYTES(n) (4 * (n))' >"$1/mine.h"
    echo '#define FACTOR 2' >"$1/factor.inc"
    cp "$BATS_TEST_DIRNAME/fixtures/steps.cl" "$1/util"
    edit "$1/host.c" '1a #include "mine.h"'
    edit "$1/host.c" 's/4 \* n/BYTES(n)/'
    edit "$1/kernel.cl" 's/y\[i\] = .*/put(y, i, x[i]);/; 1i #include "util/steps.cl"'
}

# The tiny course with a given host.h, and work that is right only if host.h is edited.
use_course_with_host_header() {
    use_student_course
    echo '#include "ocl.h"' >"$HOST_LAB/host.h"
}

lean_on_host_header() {
    echo '#define NOTHING 0' >>"$1/host.h"
    host_that "$1" '(void)NOTHING;'
    edit "$1/host.c" 's/"ocl.h"/"host.h"/'
}

commit_all() {
    git -C "$1" init -q
    git -C "$1" add -A
    git -C "$1" -c user.name=Student -c user.email=student@example.org commit -qm Work
}

use_handout() {
    use_course_with_host_header
    clkit 0 handout out --labs 1
    export CLKIT_COURSE=$PWD/out
    LAB=out/labs/1-on-host
}

@test "own headers earn the same at home, in a class and from the autograder" {
    use_tiny_course
    answer_with_headers "$DEVICE_LAB"
    clkit 0 check --all 2
    says "Score: 100/100"
    mkdir class
    answer_with_headers class/ana
    answer_with_headers class/ben
    edit class/ben/factor.inc 's/2/3/'
    rm -r "${DEVICE_LAB:?}"/{mine.h,factor.inc,util}
    clkit 0 grade class --lab 2 --out graded
    cmp class/ana/util/steps.cl graded/students/ana/2-on-device/util/steps.cl
    grep -q '^ana,ana,2-on-device,100,100,graded' graded/grades.csv
    grep -q '^ben,ben,2-on-device,0,100,graded' graded/grades.csv
    clkit 0 autograde 2 class/ana --out results.json
    [ "$(jq '[.tests[].score] | add' results.json)" -eq 100 ]
}

@test "a mistake in a kernel's header is told by its file and line, in every command" {
    use_tiny_course
    answer_with_headers work
    clkit 0 count 2 --from work --case n8 --counters
    says "util/steps.cl:4 | y[i] = FACTOR * x;"
    edit work/util/steps.cl 's/y\[i\]/y[i + 1]/'
    clkit 1 check --all 2 --from work --case n8
    matches 'util/steps.cl:4:[0-9]+: [a-z-]*out-of'
    says "y[i + 1] = FACTOR * x;"
    clkit 0 trace 2 --from work --out trace.html
    grep -q '"place":"util.\{1,6\}steps.cl:4"' trace.html
    edit work/util/steps.cl 's/y\[i + 1\]/y[i]/'
    edit work/kernel.cl 's/put(.*/&\n    y[0] = 1;/'
    clkit 1 check --all 2 --from work --case n8
    says "on line 4 of util/steps.cl"
    says "on line 6"
    edit work/util/steps.cl 's/FACTOR \*/MISSING */'
    clkit 1 check --all 2 --from work --case n8
    matches "util/steps.cl:4:[0-9]+: kernel-compile-error"
    matches "util/steps.cl:4:[0-9]+: error: use of undeclared identifier 'MISSING'"
}

@test "a mistake in a host's header is told by its file and line" {
    use_student_course
    host_that work 'spill(y, n);'
    edit work/host.c '4a #include <Mine.h>'
    printf 'static void spill(int *y, size_t n)\r\n{\r\n    y[n] = 0;\r\n}\r\n' >work/mine.h
    clkit 1 check --all 1 --from work
    matches 'work/mine.h:3: host-[a-z-]* '
    says "y[n] = 0;"
    edit work/mine.h 's/= 0/= nothing/'
    clkit 1 check --all 1 --from work
    matches "work/mine.h:3:[0-9]+: host-compile-error"
    head -c 300000 /dev/zero | tr '\0' ' ' >work/mine.h
    clkit 1 check --all 1 --from work
    says "has 300000 bytes, and the limit is 262144"
}

@test "a header cannot stand in for a given one, and an edit to one is an edit to the lab" {
    use_course_with_host_header
    echo '#define STEP 0' >"$HOST_LAB/given.h"
    echo '#include "given.h"' >>"$HOST_LAB/host.h"
    host_that work 'y += STEP;'
    edit work/host.c '4a #include "given.h"'
    echo '#error mine' | tee work/given.h >work/ocl.h
    clkit 0 check --all 1 --from work
    sed 's/given.h/mine.h/' work/host.c >"$HOST_LAB/host.c"
    echo '#define STEP 0' >"$HOST_LAB/mine.h"
    clkit 0 check --all 1
    echo '// more' >>"$HOST_LAB/mine.h"
    clkit 0 list
    says "edited since the last check"
}

@test "in a handout an edited given file is named, earns nothing, and is restored" {
    use_handout
    lean_on_host_header "$LAB"
    cp "$LAB/host.c" my-host.c
    clkit 1 check --all 1
    says "labs/1-on-host/host.h: edited"
    says "Score: 0/100"
    clkit 0 reset 1 --given
    says "Restored labs/1-on-host/host.h"
    cmp "$HOST_LAB/host.h" "$LAB/host.h"
    cmp my-host.c "$LAB/host.c"
    grep -q NOTHING out/.clkit/copies/1-on-host.1/host.h

    host_that "$LAB" 'return;'
    edit "$LAB/reference.c" 's/2 \* x\[i\]/0/'
    edit "$LAB/main.c" 's/^    twice(\(.*\), x->count);/    memset(lab_output(run, "y", OCL_INT, x->count), 0, 4 * x->count);/; 1i #include <string.h>'
    sed -i 's/$/\r/' "$LAB/lab.ini"
    clkit 1 check --all 1
    says "main.c, labs/1-on-host/reference.c: edited"
    never_says "lab.ini"
    says "Score: 0/100"
    rm "$LAB/lab.ini"
    echo '// mine' >>out/common/ocl.h
    clkit 0 reset 1
    diff -r "$HOST_LAB" "$LAB"
    cmp "$ROOT/common/ocl.h" out/common/ocl.h
}

@test "an edit to the helper that the grader was built with gets no score" {
    use_handout
    solve "$LAB"
    mkdir out/build
    cp -R "$CLKIT" "$ROOT/build/probes" out/build
    echo '#define NOTHING 0' >>out/common/ocl.h
    CLKIT=$PWD/out/build/clkit clkit 2 check 1
    says "common/ocl.h: edited"
    never_says "Score"
    cp out/common/ocl.h out/build/probes
    clkit 0 reset 1 --given
    CLKIT=$PWD/out/build/clkit clkit 2 check 1
    says "built with another common/ocl.h. Run make"
}

@test "a handout without second copies finds the original in git, or gives no score" {
    use_handout
    rm -r out/.given
    jq '.files |= with_entries(select(.key | startswith(".given/") | not))' out/.clkit-handout >marker
    mv marker out/.clkit-handout
    solve "$LAB"
    clkit 0 check --all 1
    commit_all out
    lean_on_host_header "$LAB"
    commit_all out
    clkit 1 check --all 1
    says "host.h: edited"
    mv out/.git history
    clkit 2 check 1
    says "host.h: edited"
    never_says "Score"
    mv history out/.git
    clkit 0 reset 1 --given
    cmp "$HOST_LAB/host.h" "$LAB/host.h"
}

@test "in a checkout the last commit is the course, and an instructor's edit counts with --from" {
    use_course_with_host_header
    echo '// first' >"$HOST_LAB/mine.h"
    commit_all "$CLKIT_COURSE"
    lean_on_host_header "$HOST_LAB"
    echo '// second' >"$HOST_LAB/mine.h"
    clkit 1 check --all 1
    says "labs/1-on-host/host.h: edited"
    never_says "mine.h"
    mkdir work && cp "$HOST_LAB/host.c" work
    clkit 0 check --all 1 --from work
    commit_all "$CLKIT_COURSE"
    clkit 0 check --all 1
    never_says "edited"
}

@test "make run takes own headers, and builds again when one changes" {
    mkdir -p course/labs work/util
    cp -R "$ROOT"/{common,harness} course
    cp -R "$ROOT/labs/02-vector-add" course/labs
    answer 02-vector-add work
    echo '#include "../deep.inc"' >work/util/mine.h
    echo '// nothing' >work/deep.inc
    sed -i '1i #include "util/mine.h"' work/host.c work/kernel.cl
    run make -s -C course/labs/02-vector-add run SOURCE="$PWD/work"
    [ "$status" -eq 0 ] || complain "expected a right answer"
    echo '#error changed' >work/deep.inc
    run make -s -C course/labs/02-vector-add SOURCE="$PWD/work"
    says "#error changed"
}
