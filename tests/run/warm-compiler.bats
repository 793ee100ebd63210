#!/usr/bin/env bats
# The warm compiler and the prebuilt kernels save time, and must change no result.

load ../helpers/grader

unset CLKIT_KERNEL_CACHE

right() { answer 2-on-device "class/$1"; }
after_build() { edit "class/$1/host.c" "/clCreateKernel/a $2"; }

@test "a class gets the records that separate checks give, however its hosts build" {
    use_tiny_course
    right plain

    # Built as the grader builds it, this kernel is right.
    right other-options
    edit class/other-options/kernel.cl 's/2 \*/FACTOR */; 1i #ifndef FACTOR\n#define FACTOR 2\n#endif'
    edit class/other-options/host.c 's/"kernel.cl", NULL/"kernel.cl", n > 5 ? "-DFACTOR=3" : NULL/'

    right asks
    after_build asks 'cl_program owner; cl_build_status status; char name[9], source[999];\
        clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof owner, &owner, NULL);\
        clGetProgramBuildInfo(program, s->device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);\
        clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof name, name, NULL);\
        clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);\
        if (owner != program || status != CL_BUILD_SUCCESS || *name != 0x74 || *source != 0x6b) return;'

    # The simulator must see this host's own build, which alone reads out of range.
    right hides-overrun
    edit class/hides-overrun/kernel.cl 's/2 \* x\[i\]/& + 0 * x[i + STEP]/; 1i #ifndef STEP\n#define STEP 0\n#endif'
    edit class/hides-overrun/host.c 's/"kernel.cl", NULL/"kernel.cl", "-DSTEP=1"/'

    right broken
    edit class/broken/kernel.cl 's/2 \*/missing(2) */'

    clkit 0 grade class --lab 2 --out out --seed 1 --jobs 2
    [ "$(cut -d, -f1,4 out/grades.csv | tr -d '\r' | xargs)" = \
        "student,score asks,100 broken,0 hides-overrun,70 other-options,50 plain,100" ]
    verdicts='[.checks[] | [.name, .score, [.diagnoses[]? | .id, .line]]]'
    for student in broken hides-overrun other-options; do
        clkit 1 check 2 --from "class/$student" --seed 1 --format json
        [ "$(jq -c "$verdicts" <<<"$output")" = "$(jq -c "$verdicts" "out/students/$student/"*.json)" ]
    done
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "CLKIT_PROFILE gets a line for each stage" {
    use_tiny_course
    host_that right ''
    CLKIT_PROFILE=profile clkit 0 check --all 1 --from right
    [ "$(cut -d' ' -f1 profile | grep -c 'compile-host\|make-cases\|run-on-device')" -eq 3 ]
    [ "$(awk 'NF != 4' profile)" = "" ]
}

@test "CLKIT_KERNEL_CACHE spares a second check the build, until the kernel or its options change" {
    use_tiny_course
    right mine
    export CLKIT_KERNEL_CACHE=$SCRATCH/new/kernels CLKIT_PROFILE=profile
    builds() { grep -c compile-for-device profile; }
    clkit 0 check --all 2 --from class/mine
    clkit 0 check --all 2 --from class/mine
    [ "$(builds)" -eq 1 ]
    [ "$(stat -c %a "$CLKIT_KERNEL_CACHE"/*)" = 700 ]
    edit "$DEVICE_LAB/lab.ini" 's/^format = 1/&\nbuild-options = -DUNUSED/'
    clkit 0 check --all 2 --from class/mine
    [ "$(builds)" -eq 2 ]
    edit class/mine/kernel.cl 's/2 \*/3 */'
    CLKIT_KERNEL_CACHE=class/mine/host.c/no-folder clkit 1 check --all 2 --from class/mine
    says wrong-values
    clkit 1 check --all 2 --from class/mine
    [ "$(builds)" -eq 4 ]
}
