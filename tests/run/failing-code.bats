#!/usr/bin/env bats
# Code that does not build or end well, broken labs, and machines that lack something.
# Every runaway program here also stops by itself.

load ../helpers/grader

check_host_that() {
    use_tiny_course
    host_that mine "$1"
    clkit 1 check --all 1 --from mine
}

# tool 1|2: the path of the clang or the llvm-spirv that clkit finds.
tool() { "$ROOT/build/probes/driver" toolchain | sed -n "$1s/: .*//p"; }

@test "a compile error in host.c has its line, and the kernel keeps its points" {
    use_tiny_course
    answer 2-on-device mine
    edit mine/host.c 's/clReleaseKernel(kernel)/clReleaseKernel(kernal)/'
    clkit 1 check --all 2 --from mine
    matches "host.c:14:[0-9]+: host-compile-error"
    says kernal
    says "Score: 50/100"
}

@test "a compile error in kernel.cl has its line, and is shown once" {
    use_tiny_course
    answer 2-on-device mine
    edit mine/kernel.cl 's/x\[i\]/x[j]/'
    clkit 1 check --all 2 --from mine
    matches "kernel.cl:4:[0-9]+: kernel-compile-error"
    says "undeclared identifier 'j'"
    [ "$(grep -c kernel-compile-error <<<"$output")" -eq 1 ]
    says "Score: 0/100"
}

@test "missing and unreadable files are each named" {
    use_tiny_course
    mkdir mine
    printf '\177ELF\0\0\0' >mine/host.c
    clkit 1 check --all 2 --from mine
    says "The submission has no kernel.cl."
    says "host.c is not a text file."
    says "Score: 0/100"
}

@test "a crash has its line" {
    check_host_that '*(volatile int *)(16 * (n - n + 1)) = 1;'
    says "host.c:7: crash"
    says "segmentation fault"
}

@test "a search that finds no device is blamed only if the program got no further" {
    find='cl_device_id d = ocl_choose_device("Portable"); cl_platform_id p;'
    find+=' clGetDeviceInfo(d, CL_DEVICE_PLATFORM, sizeof p, &p, NULL);'
    hit='clGetDeviceIDs(p, CL_DEVICE_TYPE_ALL, 1, &d, NULL);'
    miss='clGetDeviceIDs(p, CL_DEVICE_TYPE_ACCELERATOR, 0, NULL, &(cl_uint){0});'
    check_host_that "$find $hit $miss exit(1);"
    says "host.c:7: device-not-found"
    for way_on in "$hit" 'clCreateContext(NULL, 1, &d, NULL, NULL, NULL);'; do
        check_host_that "$find $hit $miss $way_on exit(1);"
        says exit-status
        never_says device-not-found
    done
}

@test "a write past an array has its line" {
    check_host_that 'y[n] = 1;'
    says "host.c:7: host-out-of-range"
    says "writes 4 bytes"
}

@test "a hang is stopped at the lab's limit" {
    check_host_that 'for (volatile long i = 0; i < 60000000000; i++) {}'
    says "hang The program was still running after 2 seconds"
}

@test "a failing exit shows what the program said, without its control codes" {
    check_host_that 'fputs("\033[2Jno luck\n", stderr); exit(5);'
    says "stopped with status 5"
    says "?[2Jno luck"
}

@test "a mistake in lab.ini is named with its line" {
    use_tiny_course
    host_that mine ''
    edit "$HOST_LAB/lab.ini" 's/^points = 70/pionts = 70/'
    clkit 2 check 1 --from mine
    says "1-on-host/lab.ini:14: unknown key 'pionts'"
    edit "$HOST_LAB/lab.ini" 's/pionts/points/; s/n=10/m=10/'
    clkit 2 check 1 --from mine
    says "1-on-host/lab.ini:10: the reference failed"
}

@test "with no OpenCL platform it says what to install" {
    use_tiny_course
    host_that mine ''
    export OCL_ICD_VENDORS=$SCRATCH/vendors
    mkdir -m 755 "$OCL_ICD_VENDORS"
    clkit 3 check --all 1 --from mine
    says "no OpenCL platform"
    says "apt-get install pocl-opencl-icd"
    never_says Score
}

@test "without clang the simulator's checks are skipped and the result is incomplete" {
    use_tiny_course
    answer 2-on-device mine
    CLKIT_CLANG=/nonexistent clkit 3 check --all 2 --from mine
    says "PASS outputs"
    says "SKIP kernel-outputs"
    says "/nonexistent is not a program's full path"
    says "This result is incomplete. The simulator needs clang and llvm-spirv"
    never_says FAIL
}

@test "what PoCL compiles but is not OpenCL C is the student's fault" {
    use_tiny_course
    answer 2-on-device mine
    edit mine/kernel.cl 's/2 \* x\[i\]/(int)(((unsigned __int128)x[i] << 65) >> 64)/'
    clkit 1 check --all 2 --from mine
    matches "kernel.cl:4:[0-9]+: kernel-compile-error"
    says __int128
    says "Score: 0/100"
}

@test "a clang that builds nothing is an error and no failure" {
    use_tiny_course
    answer 2-on-device mine
    printf '#!/bin/sh\necho "kernel.cl:1:1: error: damaged" >&2\nexit 1\n' >"$SCRATCH/clang"
    chmod 755 "$SCRATCH/clang"
    CLKIT_LLVM_SPIRV=$(tool 2) CLKIT_CLANG=$SCRATCH/clang clkit 3 check --all 2 --from mine
    says "This machine cannot build a kernel that is known to be right"
    never_says FAIL
}

@test "a kernel that only the simulator cannot take is an error and no failure" {
    use_tiny_course
    answer 2-on-device mine
    # A translator that crashes on this kernel alone.
    cat >"$SCRATCH/llvm-spirv" <<END
#!/bin/sh
cat >module.bc
grep -q twice module.bc && kill -ABRT \$\$
exec $(tool 2) "\$@" <module.bc
END
    chmod 755 "$SCRATCH/llvm-spirv"
    CLKIT_CLANG=$(tool 1) CLKIT_LLVM_SPIRV=$SCRATCH/llvm-spirv clkit 3 check --all 2 --from mine
    says "ERROR kernel-outputs"
    says "PASS outputs"
    says "This is not a grade"
    never_says FAIL
}

@test "no temporary folder is left after kill -9" {
    use_tiny_course
    host_that mine 'int sleep(int); sleep(10);'
    "$CLKIT" check 1 --from mine >/dev/null 2>&1 3>&- &
    grader=$!
    until compgen -G "$TMPDIR/clkit-*/*/run-0/stdout.txt" >/dev/null; do
        kill -0 "$grader"
        sleep 0.1
    done
    kill -9 "$grader"
    wait "$grader" || true
    for _ in $(seq 600); do
        [ -n "$(ls -A "$TMPDIR")" ] || break
        sleep 0.1
    done
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "a device that gives wrong values where the simulator finds the code right is an error" {
    use_tiny_course
    answer 2-on-device mine
    on_pocl_alone mine 'y[i] = 0;'
    clkit 3 check --all 2 --from mine
    says "ERROR outputs"
    says "is right in the simulator"
    never_says FAIL
}
