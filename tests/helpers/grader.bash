# shellcheck shell=bash disable=SC2154 # Bats sets $status and $output
# What the tests of the grader share: a sanitized clkit, assertions, and a course of two tiny labs.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CLKIT=${CLKIT:-$ROOT/build/sanitized/clkit}
SANITIZER_STATUS=99
export ASAN_OPTIONS=exitcode=$SANITIZER_STATUS UBSAN_OPTIONS=exitcode=$SANITIZER_STATUS

# Each test gets its own folders. As root, jobs run under other ids and must pass through them.
setup() {
    SCRATCH=$(mktemp -d)
    mkdir "$SCRATCH/tmp" "$SCRATCH/my work"
    chmod 755 "$SCRATCH" "$SCRATCH/tmp"
    export TMPDIR=$SCRATCH/tmp
    unset CLKIT_COURSE NO_COLOR
    cd "$SCRATCH/my work" || return
}

teardown() {
    cd / && rm -rf "$SCRATCH"
}

complain() {
    printf '%s\n--- status %s, output:\n%s\n' "$1" "$status" "$output" >&2
    return 1
}

# clkit STATUS ARGUMENT...: runs it and expects that status. A worker's death leaves the status
# alone, so the output is searched for a sanitizer's report too.
clkit() {
    local wanted=$1
    shift
    run "$CLKIT" "$@"
    if [ "$status" -eq "$SANITIZER_STATUS" ] ||
        grep -qE '^==[0-9]+==ERROR: |^(grader|common)/.*: runtime error: ' <<<"$output"; then
        complain "a sanitizer stopped the grader"
    elif [ "$status" -ne "$wanted" ]; then
        complain "expected status $wanted"
    fi
}

# These ignore how the output is wrapped and aligned.
flowed() { tr -s ' \r\n' ' ' <<<"$output"; }
says() { [[ $(flowed) == *"$1"* ]] || complain "expected: $1"; }
never_says() { [[ $(flowed) != *"$1"* ]] || complain "did not expect: $1"; }
matches() { [[ $(flowed) =~ $1 ]] || complain "expected a match for: $1"; }

# edit FILE SCRIPT: sed in place, and it must change something.
edit() {
    local before
    before=$(cat "$1")
    sed -i "$2" "$1"
    [ "$(cat "$1")" != "$before" ]
}

line_of() { grep -nF -m1 -- "$2" "$1" | cut -d: -f1; }

# answer LAB FOLDER [MISTAKE]: the solution's files, perhaps with one of its known mistakes.
answer() {
    local solution=${CLKIT_COURSE:-$ROOT}/solutions/$1
    mkdir -p -- "$2"
    find "$solution" -maxdepth 1 \( -name host.c -o -name kernel.cl \) -exec cp -t "$2" {} +
    [ -z "${3:-}" ] || patch -s -p1 -d "$2" <"$solution/mistakes/$3.patch"
}

# host_that FOLDER STATEMENTS: an answer to lab 1 that first does something else, on line 7.
host_that() {
    mkdir -p -- "$1"
    cat >"$1/host.c" <<END
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "ocl.h"
void twice(const ocl_session *s, const int *x, int *y, size_t n)
{
    $2
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i];
    (void)s;
}
END
}

# on_pocl_alone FOLDER STATEMENTS: the answer to lab 2 ends with them, but only PoCL defines this
# macro. So the kernel stands in for one that PoCL miscompiles.
on_pocl_alone() {
    edit "$1/kernel.cl" "s/y\[i\] = .*/&\n#ifdef POCL_DEVICE_ADDRESS_BITS\n$2\n#endif/"
}

# Both labs double a vector. Lab 1 does so on the host, so it never waits for PoCL's compiler.
use_tiny_course() {
    export CLKIT_COURSE="$SCRATCH/tiny course"
    HOST_LAB=$CLKIT_COURSE/labs/1-on-host
    DEVICE_LAB=$CLKIT_COURSE/labs/2-on-device
    mkdir -p "$HOST_LAB" "$DEVICE_LAB" "$CLKIT_COURSE/solutions/2-on-device"
    write_given_files "$HOST_LAB" NULL
    write_given_files "$DEVICE_LAB" 'lab_session(run)'
    write_host_lab "$CLKIT_COURSE/solutions/1-on-host"
    write_device_lab "$CLKIT_COURSE/solutions/2-on-device"
}

write_given_files() {
    cat >"$1/main.c" <<END
#include "lab.h"
void twice(const ocl_session *s, const int *x, int *y, size_t n);
static void run_twice(lab_run *run)
{
    const ocl_array *x = lab_input(run, "x", OCL_INT);
    twice($2, x->data, lab_output(run, "y", OCL_INT, x->count), x->count);
}
int main(int argc, char **argv)
{
    return lab_main(argc, argv, &(lab_task){"twice", run_twice}, 1);
}
END
    cat >"$1/reference.c" <<'END'
#include "reference.h"
static void make(ref_case *c)
{
    size_t n = ref_param(c, "n");
    int *x = ref_input(c, "x", OCL_INT, n);
    int *y = ref_expect(c, "y", OCL_INT, n);
    for (size_t i = 0; i < n; i++) {
        x[i] = ref_random_int(c, 1, 100000);
        y[i] = 2 * x[i];
    }
    ref_launch(c, "x y", (ref_grid){.global = {n}});
}
int main(int argc, char **argv)
{
    return ref_main(argc, argv, &(ref_recipe){"twice", make}, 1);
}
END
}

write_host_lab() {
    host_that "$1" '// SOLUTION BEGIN'
    edit "$1/host.c" 's|(void)s;|//> (void)x, (void)y, (void)n;\n// SOLUTION END\n&|'
    cat >"$HOST_LAB/lab.ini" <<'END'
[lab]
format = 1
title = On the host
files = host.c
cpu-seconds = 2
memory-mb = 512
[task twice]
launches = no
case n3 = n=3
case n10 = n=10
[check outputs]
kind = program-output
task = twice
points = 70
[check safety]
kind = program-safety
task = twice
needs = outputs
points = 30
END
}

write_device_lab() {
    cat >"$1/kernel.cl" <<'END'
kernel void twice(global const int *x, global int *y)
{
    size_t i = get_global_id(0);
    y[i] = 2 * x[i];
}
END
    cat >"$1/host.c" <<'END'
#include "ocl.h"
void twice(const ocl_session *s, const int *x, int *y, size_t n)
{
    cl_program program = ocl_build_file(s, "kernel.cl", NULL);
    cl_kernel kernel = clCreateKernel(program, "twice", NULL);
    cl_mem in = clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, 4 * n, (void *)x, NULL);
    cl_mem out = clCreateBuffer(s->context, CL_MEM_WRITE_ONLY, 4 * n, NULL, NULL);
    OCL_CHECK(clSetKernelArg(kernel, 0, sizeof in, &in));
    OCL_CHECK(clSetKernelArg(kernel, 1, sizeof out, &out));
    OCL_CHECK(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &n, NULL, 0, NULL, NULL));
    OCL_CHECK(clEnqueueReadBuffer(s->queue, out, CL_TRUE, 0, 4 * n, y, 0, NULL, NULL));
    clReleaseMemObject(out);
    clReleaseMemObject(in);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}
END
    sed -e 's/the host/the device/; s/host.c/& kernel.cl/; /^launches\|^cpu-\|^memory-/d' \
        -e 's/= 70/= 20/' "$HOST_LAB/lab.ini" - >"$DEVICE_LAB/lab.ini" <<'END'
[kernel twice]
case n8 = n=8
[check kernel-outputs]
kind = kernel-output
kernel = twice
points = 35
[check kernel-safety]
kind = kernel-safety
kernel = twice
needs = kernel-outputs
points = 15
END
}
