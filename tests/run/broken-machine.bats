#!/usr/bin/env bats
# A student never pays for a broken machine, and the proof of that is cheap.

load ../helpers/grader
load ../helpers/broken-machine

build_every_kernel

# is_no_grade LAB CAUSE: the answer in mine/ gets an error that names the cause, and no failure.
is_no_grade() {
    clkit 3 check --all "$1" --from mine
    says "This is not a grade"
    says "$2"
    never_says FAIL
}

times_run() { grep -c "^$1 " profile || true; }

@test "a program is linked below the addresses that AddressSanitizer takes" {
    use_tiny_course
    host_that mine 'if ((size_t)&twice >> 32) exit(1);'
    clkit 0 check --all 1 --from mine
}

@test "a sanitizer that cannot start is an error, and the kernel keeps its points" {
    use_tiny_course
    answer 2-on-device mine
    starve_sanitizers
    CLKIT_PROFILE=profile is_no_grade 2 "the sanitizers cannot start a program on this machine"
    says AddressSanitizer
    says "PASS kernel-outputs"
    [ "$(times_run simulate-program)" = 4 ] # it may have failed by chance
}

@test "a program that ends itself before main, or has its own write(), is judged as usual" {
    use_tiny_course
    host_that mine ''
    echo 'int write(void) { return 0; }' >>mine/host.c
    clkit 0 check --all 1 --from mine
    cat >>mine/host.c <<'END'
static void early(void) { abort(); }
__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = early;
END
    clkit 1 check --all 1 --from mine
    says "Score: 0/100"
    never_says "runner: started"
}

@test "a PoCL that builds nothing is an error, unless clang too refuses the kernel" {
    use_tiny_course
    answer 2-on-device mine
    pocl_builds_nothing
    is_no_grade 2 "This machine cannot build a kernel that is known to be right"
    says damaged
    never_says "does not compile"
    edit mine/kernel.cl 's/x\[i\]/x[j]/'
    clkit 1 check --all 2 --from mine
    says "undeclared identifier 'j'"
}

@test "build options that no kernel survives are the lab's fault" {
    use_tiny_course
    answer 2-on-device mine
    edit "$DEVICE_LAB/lab.ini" 's/^files = .*/&\nbuild-options = -Dglobal=damaged/'
    is_no_grade 2 "cannot build a kernel"
}

@test "a linker that fails is an error" {
    use_tiny_course
    host_that mine ''
    copy_grader
    echo damaged >"$PROBES/libprogram.a"
    is_no_grade 1 "This machine cannot build a host program that is known to be right"
    says libprogram.a
}

@test "a compiler that fails on the course's own files is not taken for a mistake in the lab" {
    use_tiny_course
    host_that mine ''
    copy_grader
    echo '#error damaged' >"$PROBES/ocl_api.h"
    clkit 3 check --all 1 --from mine
    says "This machine cannot build a host program that is known to be right"
}

@test "a monitor that does not load is an error" {
    use_tiny_course
    answer 2-on-device mine
    copy_grader
    echo damaged >"$PROBES/monitor.so"
    is_no_grade 2 "monitor gives no record"
}

@test "a device that crashes every program is an error, with or without launches" {
    use_tiny_course
    pocl_crashes_in_programs
    host_that mine ''
    is_no_grade 1 "This machine cannot run a program that is known to be right"
    answer 2-on-device mine
    is_no_grade 2 "a program that is known to be right"
}

@test "a device that programs cannot find is an error" {
    use_tiny_course
    pocl_that 'if (!strcmp(program_invocation_short_name, "program")) setenv("POCL_DEVICES", "none", 1);'
    host_that mine 'ocl_choose_device("Portable");'
    is_no_grade 1 "This machine cannot run a program"
}

@test "a driver that takes all of the lab's memory is an error" {
    use_tiny_course
    pocl_that 'if (!strcmp(program_invocation_short_name, "program"))
        for (int i = 0; i < 70; i++) memset(malloc(10 << 20), 1, 10 << 20);'
    host_that mine ''
    is_no_grade 1 "known to be right: it passes the limit on memory"
}

@test "PoCL gets a topology where it finds none, and the user's own where there is one" {
    use_tiny_course
    answer 2-on-device mine
    pocl_finds_no_topology
    run "$ROOT/build/probes/driver" describe Portable
    says "failed to find sysfs cpu topology"
    [ "$status" -ne 0 ]
    clkit 0 check --all 2 --from mine
    host_that mine 'if (strcmp(getenv("HWLOC_SYNTHETIC"), "core:7 pu:1")) exit(1);'
    HWLOC_SYNTHETIC='core:7 pu:1' clkit 0 check --all 1 --from mine
}

@test "the control is not built when nothing failed, or when another case ran well" {
    use_tiny_course
    host_that mine 'clGetPlatformIDs(0, NULL, NULL);' # it fails, and the answer is right
    CLKIT_PROFILE=profile clkit 0 check --all 1 --from mine
    host_that mine 'if (n == 10) abort();'
    CLKIT_PROFILE=profile clkit 1 check --all 1 --from mine
    [ "$(times_run compile-host)" = 2 ]
}

@test "a class of failures shares the control" {
    use_tiny_course
    for student in a b c d e f; do
        host_that "class/$student" "unknown_$student = 1;"
    done
    CLKIT_PROFILE=profile clkit 0 grade class --lab 1 --out graded --jobs 2
    [ "$(jq -r '"\(.status) \(.score)"' graded/students/*/1-on-host.json | sort -u)" = "graded 0" ]
    # One for each student, and the control, whose answer may grow old meanwhile.
    [ "$(times_run compile-host)" -ge 7 ]
    [ "$(times_run compile-host)" -le 9 ]
}

@test "a class on a broken machine gets no grades, and gets them once it is mended" {
    use_tiny_course
    answer 2-on-device class/ada
    pocl_builds_nothing
    clkit 0 grade class --lab 2 --out graded
    [ "$(jq -r .status graded/students/ada/2-on-device.json)" = error ]
    unset OCL_ICD_VENDORS
    clkit 0 grade class --lab 2 --out graded
    [ "$(jq -r '"\(.status) \(.score)"' graded/students/ada/2-on-device.json)" = "graded 100" ]
}
