#!/usr/bin/env bats
# clkit run, from a folder that has no lab.

bats_require_minimum_version 1.5.0

setup() {
    ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    CLKIT=${CLKIT:-$ROOT/build/sanitized/clkit}
    mkdir "$BATS_TEST_TMPDIR/my work"
    cd "$BATS_TEST_TMPDIR/my work" || return
    cat >add.cl <<'END'
kernel void add(global int *a, global const float *b, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = a[i] + b[i];
}
END
}

teardown() {
    [ -z "${WATCHER:-}" ] || kill "$WATCHER"
}

# after NAME ARGUMENTS...: what that buffer holds after a launch that finds nothing. The sum
# makes every release of jq write 13.0 as 13.
after() {
    "$CLKIT" run --format json "${@:2}" >out.json && jq -c ".launch.arguments.$1.after | map(. + 0)" out.json
}

# refused WORDS ARGUMENTS...
refused() {
    run "$CLKIT" run "${@:2}" </dev/null
    echo "$output"
    [ "$status" -eq 2 ] && [[ $output == *"$1"* ]]
}

@test "run: inputs count from 0, unwritten outputs are dots, and the limit comes last" {
    CLKIT_PROFILE=stages run -0 "$CLKIT" run add.cl --global 4 n=3
    [[ $(tr -s ' ' <<<"$output") == *"1 group of 4"*"a 0 1 2 3"*"out 0 2 4 ."*"nothing wrong"*"Limit: "* ]]
    [ "$(cut -d' ' -f1 stages | xargs)" = \
        "find-toolchain compile-for-simulator list-kernels simulate-kernels" ]
}

@test "run: an argument is a number, a list, a pattern or a .npy file" {
    [ "$(after out add.cl --global 3 n=3 a=-7 b=0.5,1.5f,2e1)" = '[-6.5,-5.5,13]' ]
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n\x05\x06\x07' \
        "{'descr': '|u1', 'fortran_order': False, 'shape': (3,), }" >a.NPY
    [ "$(after out add.cl --global 3 n=2 a=a.NPY b=Reverse:8 out=9:4)" = '[12,12,9,9]' ]
}

@test "run: the command that it offers for a missing scalar works" {
    mv add.cl "it's.cl"
    refused 'needs a value for n (int)' "it's.cl" --global 4 -D 'UNUSED=1 + 2'
    run -0 eval "\"\$CLKIT\" ${lines[-1]#*clkit }"
    [[ $(tr -s ' ' <<<"$output") == *"out 0 2 4 6"* ]]
}

@test "run: bad input is refused by name" {
    refused none.cl none.cl --global 4
    refused 'add.cl --global 8' add.cl
    refused 'the limit is 1048576' add.cl --global 65536,65536,4294967296
    refused 'not a multiple of the local size 3' add.cl --global 4 --local 3 n=4
    refused 'small device allows at most 64' add.cl --global 128 --local 128 --profile small n=4
    refused "no parameter 'm'. It has a, b, out, n" add.cl --global 4 m=4
    refused 'n has the type int, which cannot hold 2.5' add.cl --global 4 n=2.5
    refused 'a is too large' add.cl --global 4 n=4 a=zeros:4294967296x4294967296
    echo 'typedef struct { int x; } point; kernel void k(global point *p) { p->x = 1; } kernel void j() {}' >two.cl
    refused '--kernel k' two.cl --global 1
    refused 'p has the type point' two.cl --global 1 --kernel k
}

@test "run: vectors, typedefs, constant and local pointers, counters, images and printf" {
    cat >kinds.cl <<'END'
typedef float real;
kernel void k(constant float3 *in, global float3 *out, float3 scale, real shift, local int *tile,
              global uint *total, read_only image2d_t from, write_only image2d_t to, sampler_t s)
{
    int i = get_global_id(0);
    tile[i] = i;
    out[i] = in[i] * scale + shift;
    atomic_add(&total[1], 5 + tile[i]);
    write_imagef(to, (int2)(i, 0), read_imagef(from, s, (int2)(i + 1, 0)));
    printf("item %d\n", i);
}
END
    [ "$(after out kinds.cl --global 2 scale=1,10,100 shift=1)" = '[1,11,201,4,41,501]' ]
    [ "$(jq -c '.launch | [.arguments.total.after, (.arguments.to.after | map(. + 0)), .printed]' out.json)" = \
        '[[0,11],[1,1],"item 0\nitem 1\n"]' ]
}

@test "run: CRLF, a byte-order mark, macros and headers, whose faults have their own place" {
    mkdir src
    printf '\xef\xbb\xbf#include "put.h"\r\nkernel void k(global int *out)\r\n{\r\n put(out);\r\n}\r\n' >src/k.cl
    printf 'void put(global int *out)\r\n{\r\n out[AT] = 7;\r\n}\r\n' >src/put.h
    [ "$(after out src/k.cl --global 1 -DAT='1 - 1')" = '[7]' ]
    run -1 "$CLKIT" run src/k.cl --global 1 -D AT=1 --trace page.html
    [[ $output == *src/put.h:3:*out-of-range-write* && $output != *Limit:* ]]
    grep -q out-of-range-write page.html
}

@test "run: a compile error and a race are findings in the user's file" {
    echo 'kernel void k(global int *out) { out[0] = get_global_id(0) }' >k.cl
    run -1 "$CLKIT" run k.cl --global 4
    [[ $output == *k.cl:1:*kernel-compile-error* && $output != *kernel.cl* ]]
    sed -i 's/ }/; }/' k.cl
    run -1 "$CLKIT" run k.cl --global 4 --trace page.html
    [[ $output == *k.cl:1:*race-in-group* ]]
    grep -qF '"place":"k.cl:1"' page.html
}

@test "run: --watch runs again at a save" {
    await() {
        for _ in {1..600}; do
            tr -s ' ' <log | grep -qF "$1" && return
            sleep 0.05
        done
        return 1
    }
    : >log
    "$CLKIT" run add.cl --global 4 n=4 --watch >log 2>&1 </dev/null 3>&- &
    WATCHER=$!
    await 'out 0 2 4 6'
    sed -i 's/ + / * /' add.cl
    await 'out 0 1 4 9'
}
