#!/usr/bin/env bats
# clangd understands the labs with no set-up, in the course and in a handout.

load ../helpers/grader

# Trying every feature at every token is slow, so only the first line gets that.
clangd_check() { run clangd --check="$1" --check-lines=1-1; }

understands() {
    for file; do
        clangd_check "$file"
        [ "$status" -eq 0 ] || complain "clangd finds errors in $file"
    done
}

@test "in the course, clangd understands starters, solutions and the helper" {
    understands "$ROOT"/{labs,solutions}/{13-matmul,14-images}/{host.c,kernel.cl} \
        "$ROOT"/labs/13-matmul/{host.h,main.c} "$ROOT"/common/{ocl.h,ocl_error.c}
}

@test "each solution tells clangd where its host.h is" {
    for host in "$ROOT"/solutions/*/host.c; do
        lab=$(basename "${host%/*}")
        [ "$(cat "${host%/*}/compile_flags.txt")" = "-I../../labs/$lab" ]
    done
}

@test "in a handout, clangd takes right code and finds what OpenCL C 1.2 lacks" {
    clkit 0 handout students --labs 13
    lab=$PWD/students/labs/13-matmul
    understands "$lab"/{host.c,kernel.cl}
    answer 13-matmul "$lab"
    understands "$lab"/{host.c,kernel.cl}
    echo 'kernel void later(global int *y) { y[0] = work_group_reduce_add(1); }' >>"$lab/kernel.cl"
    clangd_check "$lab/kernel.cl"
    [ "$status" -ne 0 ]
    says work_group_reduce_add
    jq -e '."files.associations"."*.cl" == "c"' students/.vscode/settings.json
}
