#!/usr/bin/env bats
# clkit doctor, on this machine and with each part broken in turn.

load ../helpers/grader
load ../helpers/broken-machine

# mock_gcc SCRIPT: runs before the real one.
mock_gcc() {
    mkdir bin
    printf '#!/bin/sh\n%s\nexec %s "$@"\n' "$1" "$(command -v gcc)" >bin/gcc
    chmod +x bin/gcc
    PATH=$PWD/bin:$PATH
}

# Spares the wait for PoCL's compiler.
without_platforms() {
    mkdir "$SCRATCH/vendors"
    export OCL_ICD_VENDORS=$SCRATCH/vendors
}

# Spares the wait for PoCL and the simulator.
without_sandbox() { export CLKIT_SANDBOX_WITHOUT=nonsense; }

@test "a sound machine passes, and protections that are off are named" {
    CLKIT_SANDBOX_WITHOUT=landlock,user,namespaces clkit 0 doctor
    says "OK platforms"
    says "Portable Computing Language"
    says "in force: limits, seccomp, the file broker not in force: Landlock, a user id for each job, namespaces"
    says "OK grading"
    says "finds a planted race This machine is ready."
    [ -z "$(ls "$TMPDIR")" ]
}

@test "without a compiler or a platform it goes on to the simulator" {
    without_platforms
    PATH=/nowhere run "$CLKIT" doctor
    [ "$status" -eq 3 ]
    says "FAIL compiler gcc: No such file or directory Fix: sudo apt-get install build-essential"
    says "SKIP sanitizers needs the compiler"
    matches "FAIL PoCL .*pocl-opencl-icd.* OK simulator"
}

@test "sanitizers that catch nothing, and a sandbox that cannot start" {
    without_sandbox
    mock_gcc 'set -- "$@" -fno-sanitize=all'
    clkit 3 doctor
    says "FAIL sanitizers they miss a planted overflow Fix:"
    matches "OK headers .* FAIL sandbox .*CLKIT_SANDBOX_WITHOUT.* Fix: .* SKIP PoCL"
    says "2 problems to fix"
}

@test "broken headers, and a broken loader" {
    without_sandbox
    mkdir CL
    echo '#error damaged' >CL/cl.h
    CPATH=$PWD clkit 3 doctor
    matches "FAIL headers .*damaged.* Fix: sudo apt-get install opencl-c-headers"
    mock_gcc 'case "$*" in *-lOpenCL*) echo "cannot find -lOpenCL"; exit 1 ;; esac'
    clkit 3 doctor
    says "FAIL loader cannot find -lOpenCL Fix: sudo apt-get install ocl-icd-opencl-dev"
}

@test "no platform and no clang" {
    without_platforms
    CLKIT_CLANG=$PWD/nowhere clkit 3 doctor
    says "FAIL platforms there are none Fix: sudo apt-get install pocl-opencl-icd"
    matches "FAIL toolchain The simulator needs clang .* Fix: sudo apt-get install clang-N llvm-spirv-N"
    says "SKIP simulator"
}

@test "a simulator that misses the race" {
    without_platforms
    driver_that_watches_nothing
    CLKIT_COURSE=$ROOT clkit 3 doctor
    says "FAIL simulator it misses a planted race Fix:"
}

@test "a PoCL that builds nothing, and one that crashes programs" {
    pocl_builds_nothing
    clkit 3 doctor
    matches "FAIL PoCL This machine cannot build a kernel .*damaged.* SKIP grading"
    pocl_crashes_in_programs
    clkit 3 doctor
    matches "OK PoCL .* FAIL grading This machine cannot run a program"
}

@test "sanitizers that cannot start, on a machine that tells of no processors" {
    starve_sanitizers
    pocl_finds_no_topology
    clkit 3 doctor
    says "FAIL sanitizers"
    says "OK PoCL it builds a kernel, once clkit has described the processors to it"
    matches "FAIL grading .*the sanitizers cannot start a program"
}
