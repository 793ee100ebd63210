#!/usr/bin/env bats
# Causes that the simulator names from sizes, bits and the way that memory is used.

load ../helpers/batch

setup_file() {
    ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    export ROOT PROBES="$BATS_FILE_TMPDIR" CLKIT="${CLKIT:-$ROOT/build/sanitized/clkit}"
    cp "$ROOT/build/probes/driver" "$PROBES"
    make_usual_case "$PROBES/usual"
    cc -std=c11 -D_GNU_SOURCE -I"$ROOT/common" "$ROOT/tests/simulator/causes.c" \
        "$ROOT"/common/*.c -lOpenCL -lm -o "$PROBES/causes"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp "$ROOT/tests/simulator/causes.cl" .
}

# Reads rows of "ARGUMENTS|VERDICT". A verdict is a pattern for the causes, each with its message,
# and then the remarks.
table() {
    local words wanted found faults=0
    while IFS='|' read -r words wanted; do
        read -r -a words <<<"$words"
        found=$("$CLKIT" inspect --format json -- "$PROBES/causes" "${words[@]}" 2>/dev/null </dev/null |
            jq -r '[(.checks[].diagnoses[] | select(.follows_from | not) | "\(.id): \(.message)"),
                (.warnings[]? | "remark \(.line): \(.message)")] | join(" ")')
        # shellcheck disable=SC2053 # it is a pattern
        [[ ${found:-nothing} == $wanted ]] || { echo "${words[*]}: $found" && faults=$((faults + 1)); }
    done
    [ "$faults" -eq 0 ]
}

@test "an element whose size differs between host and kernel is told from a missing guard" {
    table <<'END'
bodies 8 1 b96|element-size-differs: *12 bytes on the host*one body takes 16 bytes.
bodies 8 1 b128|nothing
points 8 1 b128|element-size-differs: *16 bytes on the host*takes 12 bytes.
triples 64 1 b768 i64|element-size-differs: *12 bytes on the host*one float3 takes 16 bytes.
triples 64 1 b768 i48|out-of-range-write: *only 48 elements.
END
}

@test "bool in a buffer is a problem where the sizes differ, and otherwise a remark" {
    table <<'END'
flags 8 1 b32|bool-in-buffer: *first 8 of the 32 bytes.
cells 8 1 b64|remark *all holds bool*
END
}

@test "a number of the wrong type is named by its bits or its size" {
    table <<'END'
fill 8 1 b32 f2.5 i8|nothing
fill 8 1 b32 i3 i8|argument-wrong-type: *`float value`*the integer 3.
fill 8 1 b28 f1 f7|argument-wrong-type: *`uint n`*floating-point number 7.
fill 8 1 b32 d2.5 i8|argument-wrong-type: *`float value` takes 4 bytes, and the size given is 8.
END
}

@test "a dimension that the kernel ignores, and one buffer passed twice, are named" {
    table <<'END'
fill 4 2 b32 f1 i8|dimension-ignored: The grid has 2 work-items along dimension 1*
fill_rows 4 2 b32|nothing
reverse 8 1 b32 same|race-same-buffer: *reads from?0?*writes to?0?*from and to are one buffer*
add 8 1 b32 b32 same|nothing
add 8 1 b32 same b32|remark *a and b of add are one buffer.
END
}

@test "local memory that should be private is told from a total that the group shares" {
    table <<'END'
shared_pair 8 1 b32|race-shared-temporary: *pair is in local memory*copy of it.
shared_sum 8 1 b32|race-shared-temporary: *sum is in local memory*copy of it.
group_total 8 1 b32|race-lost-update: *
END
}

@test "a wrapped shift and a condition of 1 are remarks, unless the program reports a failure" {
    table <<'END'
shift 1 1 b4 i31|nothing
shift 1 1 b4 i-2|remark *32 bits left by -2 *wraps round to 30.
choose 1 1 b16 i-1|nothing
choose 1 1 b16 i1|remark 72: *remark 73: *remark 74: *that it is false.
END
    STATUS=1 table <<<'shift 1 1 b4 i33|shift-wraps-round: *by 33*to 1.'
}

@test "a result that is widened too late and a vector's true in a sum are remarks" {
    table <<'END'
product 1 1 b8 i65535|nothing
product 1 1 b8 i65536|remark 113: *it is 0x1, where 64 bits would give 0x100000001.
count_below 1 1 b16 i0|nothing
count_below 1 1 b16 i2|remark 121: *true is -1 and not 1.
END
}

@test "each cell of an output has the line that stored it, and the remarks that bear on it" {
    printf '%s\n' "kernel void k($USUAL) { if (get_global_id(0) > 0) return;" \
        'out[0] = 1; out[1] = 1;' 'out[1] = 1 << n;' 'out[2] = (1 << n) & 0; }' >kernel.cl
    plan k
    launch
    [ -z "$(verdicts)" ]
    [ "$(od -An -tx4 -N16 k/out/out.stores | xargs)" = "01000002 03000003 01000004 00000000" ]
}

@test "names from OpenCL C 2.0 and CUDA get the way of 1.2, and other mistakes the compiler's guess" {
    printf '%s\n' 'global int count;' 'int first(int *p) { return *p; }' \
        'kernel void k(global int *out, int size) {' 'work_group_barrier(CLK_LOCAL_MEM_FENCE);' \
        'sub_group_barrier(CLK_LOCAL_MEM_FENCE);' 'out[threadIdx.x] = 0;' 'first(out);' \
        'out[0] = sise;' 'int own; global int *wrong = &own; }' >kernel.cl
    run "$PROBES/driver" prepare ''
    [ "$status" -eq 2 ]
    [[ $output == *":1:"*"global ones came with 2.0"*":4:"*"2.0 or later. In OpenCL C 1.2, use barrier"* ]]
    [[ $output == *":5:"*"sub-groups"*":6:"*"CUDA"*"get_local_id(0)"*":7:"*"generic pointers"* ]]
    [[ $output == *":9:"*"changes address space"* ]]
    [[ $(grep 'did you mean' <<<"$output") == "kernel.cl:8:"*"'size'?" ]]
}
