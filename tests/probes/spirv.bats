#!/usr/bin/env bats
# From OpenCL C to the simulator's modules: `driver prepare`, the cache and the two tools.

load ../helpers/batch

setup_file() {
    export PROBES=$BATS_FILE_TMPDIR
    cp "$BATS_TEST_DIRNAME/../../build/probes/driver" "$PROBES"
    make_usual_case "$PROBES/usual"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$PROBES/driver" .
}

prepare() {
    export CLKIT_PREBUILT=$PWD/cache
    rm -rf cache && mkdir cache
    ./driver prepare "$@"
}

# first_output [OPTIONS]   of the kernel k
first_output() {
    plan k
    echo "options ${1:-}" >>k/launch.txt
    launch
    values k/out/out.npy 400 | cut -d' ' -f1
}

# A kernel k whose line 3 is the statement.
write_kernel() {
    printf 'kernel void k(%s)\n{ if (get_global_id(0) > 0) return;\n%s\n}\n' "$USUAL" "$1" >kernel.cl
}

# stand_in NAME COMMAND   a tool that runs the command
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

real_tool() {
    ./driver toolchain | sed -n "$1s/: build .*//p"
}

@test "a module serves only its own source and options, and a broken one is passed over" {
    # The header changes behind the module's back, so the output tells which was used.
    printf '#include "v.h"\nkernel void k(%s) { out[0] = V; }\n' "$USUAL" >kernel.cl
    echo '#define V 1' >v.h
    prepare '' -DA
    echo '#define V 2' >v.h
    [ "$(first_output) $(first_output '-D A') $(first_output -DB)" = "1 1 2" ]
    [ "$(CLKIT_NO_DOUBLES=1 first_output)" = 2 ]
    truncate -s -100 cache/prebuilt-*
    [ "$(first_output) $(first_output -DA)" = "2 2" ]
    echo '#define V 3' >v.h
    [ "$(first_output)" = 2 ]
    echo >>kernel.cl
    [ "$(first_output)" = 3 ]
}

@test "prepare warns once, and refuses a kernel only by its first options" {
    printf '%s\n' '#ifdef BAD' '#error bad' '#endif' 'kernel void k(void) { int idle; }' >kernel.cl
    run prepare '' -DBAD -DGOOD
    [ "$status" -eq 0 ]
    [ "$(grep -c '^kernel.cl:4:.*unused variable' <<<"$output")" -eq 1 ]
    [ "$(find cache -type f | wc -l)" -eq 2 ]
    run prepare -DBAD ''
    [ "$status" -eq 2 ]
    [[ $output == "kernel.cl:2:"*bad* ]]
    [ -z "$(ls cache)" ]
}

@test "what is not OpenCL C is the source's fault, with its line" {
    while IFS='|' read -r statement named; do
        write_kernel "$statement"
        run prepare ''
        echo "$output"
        [ "$status" -eq 2 ]
        [[ $output == *"kernel.cl:3:"*"error: "*"$named"* ]]
    done <<'END'
__int128 wide = n; out[0] = wide * wide >> 64;|__int128
long long wide = n; out[0] = wide * wide;|long long
out[0] = in[0] * 3.0L;|long double
_Complex float z = n; out[0] = z * z;|_Complex
_Float16 small = n; out[0] = small * small;|_Float16
__asm__ volatile("nop");|inline assembly
typedef int int5 __attribute__((ext_vector_type(5))); int5 v = n; out[0] = (v * v).s1;|5 elements
END
}

@test "a function without a body, and recursion, are compile errors" {
    echo 'int lost(int); kernel void k(global int *x) { *x = lost(1); }' >kernel.cl
    run prepare ''
    [ "$status" -eq 2 ]
    [[ $output == *"error: "*lost* ]]
    echo 'int deep(int x) { return x ? deep(x - 1) : 0; }
          kernel void k(global int *x) { *x = deep(*x); }' >kernel.cl
    run prepare ''
    [ "$status" -eq 2 ]
    [[ $output == *"error: "*deep* ]]
}

@test "options may be quoted, and any that OpenCL lacks is the lab's fault" {
    mkdir 'my headers'
    echo '#define B 4' >'my headers/b.h'
    printf '\xef\xbb\xbf#include <b.h>\r\nkernel void k(%s) { out[0] = A * B; }\r\n' "$USUAL" >kernel.cl
    [ "$(first_output '-D A="(1 + 2)" -I "my headers" -cl-mad-enable -Werror')" = 12 ]
    for options in -O3 -Xclang @file -D '-DA="1' -cl-std=CL9; do
        run prepare "$options"
        [ "$status" -eq 3 ]
        [[ $output == "error: "*"build option"* ]]
    done
}

@test "the kernel sees a device of OpenCL 1.2, with doubles and images but no halves or sub-groups" {
    write_kernel '#if defined cl_khr_fp64 && defined cl_khr_int64_base_atomics && __IMAGE_SUPPORT__
        #if !defined cl_khr_fp16 && !defined cl_khr_subgroups && !defined cl_intel_subgroups
        out[0] = __OPENCL_VERSION__ + __OPENCL_C_VERSION__;
        #endif
        #endif'
    [ "$(first_output)" = 240 ]
}

@test "a device without doubles refuses the type, and only warns of a literal" {
    export CLKIT_NO_DOUBLES=1
    write_kernel 'double half_of = n / 2; out[0] = half_of;'
    plan k
    launch
    [[ $(verdicts) == "k double-unsupported 3 -: "* ]]
    write_kernel 'double half_of = oops;'
    launch
    [[ $(verdicts) == *"k kernel-compile-error 3 -: "* ]]
    write_kernel 'out[0] = n * 0.5;'
    run prepare ''
    [ "$status" -eq 0 ]
    [[ $output == "kernel.cl:3:"*"warning: double precision constant"* ]]
    [ "$(first_output)" = 50 ]
}

@test "a process that ignores its children and has closed its input still builds, and leaves nothing" {
    mkdir scratch
    write_kernel 'out[0] = 1;'
    TMPDIR=scratch env --ignore-signal=CHLD ./driver prepare '' <&-
    write_kernel 'oops;'
    TMPDIR=scratch run env --ignore-signal=CHLD ./driver prepare '' <&-
    [ "$status" -eq 2 ]
    [ -z "$(ls -A scratch)" ]
}

@test "the tools get none of the caller's variables" {
    write_kernel 'out[0] = 1;'
    stand_in clang "env >seen.txt; exec $(real_tool 1) \"\$@\""
    LD_PRELOAD=libm.so.6 CPATH=/ CLKIT_LLVM_SPIRV=$(real_tool 2) CLKIT_CLANG=$PWD/clang prepare ''
    grep -q ^PATH= seen.txt
    run grep -E '^(LD_PRELOAD|CPATH)=' seen.txt
    [ "$status" -eq 1 ]
}

@test "a tool that is missing, is killed or crashes is not the kernel's fault" {
    write_kernel 'out[0] = 1;'
    CLKIT_CLANG=$(real_tool 1)
    export CLKIT_CLANG CLKIT_LLVM_SPIRV=$PWD/llvm-spirv
    run ./driver toolchain
    [ "$status" -eq 1 ]
    [[ $output == *"$PWD/llvm-spirv is not a program"*CLKIT_LLVM_SPIRV* ]]
    for signal in KILL SEGV; do
        stand_in llvm-spirv "ulimit -c 0; kill -$signal \$\$"
        run prepare ''
        [ "$status" -eq 3 ]
        plan k
        launch
        verdicts >>verdicts.txt
    done
    [[ $(cat verdicts.txt) == $'k ends: exit 3\nk simulator-failure'* ]]
}

@test "a source that exhausts the compiler is at fault" {
    write_kernel 'out[0] = 1;'
    stand_in clang 'ulimit -c 0; kill -XCPU $$'
    CLKIT_LLVM_SPIRV=$(real_tool 2) CLKIT_CLANG=$PWD/clang run prepare ''
    [ "$status" -eq 2 ]
    [[ $output == *"passed its limit"* ]]
}

@test "toolchain names a pair of one release, and either tool leads to its partner" {
    run ./driver toolchain versions
    [ "$status" -eq 0 ]
    [[ ${lines[0]} =~ clang.*version\ ([0-9]+) ]]
    [[ ${lines[1]} == *llvm-spirv*"version ${BASH_REMATCH[1]}."* ]]
    stand_in clang-99 'echo one'
    stand_in llvm-spirv-99 'echo two'
    first=$(CLKIT_CLANG=$PWD/clang-99 ./driver toolchain)
    [[ $first == "$PWD/clang-99: build "*"$PWD/llvm-spirv-99: build "* ]]
    [ "$(CLKIT_LLVM_SPIRV=$PWD/llvm-spirv-99 ./driver toolchain)" = "$first" ]
    stand_in clang-99 'echo patched'
    [ "$(CLKIT_CLANG=$PWD/clang-99 ./driver toolchain)" != "$first" ]
}
