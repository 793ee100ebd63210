#!/usr/bin/env bats
# The cost model's times, through the real driver, against those worked out in timing.cl.

load ../helpers/batch

setup() {
    local root="$BATS_TEST_DIRNAME/../.."
    # shellcheck disable=SC2034 # for the helpers
    PROBES=$root/build/probes
    GPU=$root/grader/simulator/cost/gpu.h
    cd "$BATS_TEST_TMPDIR" || return
    cp "$root/tests/simulator/timing.cl" kernel.cl
}

# add_case KERNEL FOLDER LINE...   the lines override those of the usual launch.txt
add_case() {
    mkdir "$2"
    echo "$1 $2" >>plan.txt
    printf '%s\n' 'global 1024' 'local 256' 'output data int 65536' 'scratch tile 8192' \
        'count 32 32' "${@:3}" >"$2/launch.txt"
}

# total FOLDER MEASURE
total() {
    jq -es --arg measure "$2" '.[] | select(.event == "costs").totals[$measure]' "$1/events.jsonl"
}

# holds CONDITION   of awk, in which the names of gpu.h have no GPU_
holds() {
    awk "BEGIN { $(sed -n 's/^#define GPU_\([A-Z0-9_]*\) /\1 = /p' "$GPU")
                 exit !($1) }" || {
        echo "it is not so that $1"
        return 1
    }
}

@test "every time is within 5% of the one worked out by hand" {
    local kernel limit formula cycles
    awk '/^\/\/ cycles/ { held[n++] = substr($0, 11) }
         /^kernel/ { sub(/\(.*/, "", $3); while (n) print $3, held[--n] }' kernel.cl >expected.txt
    [ "$(wc -l <expected.txt)" -gt 12 ]
    while read -r kernel _; do
        [ -d "$kernel" ] || add_case "$kernel" "$kernel"
    done <expected.txt
    launch
    while read -r kernel limit formula; do
        echo "$kernel $limit"
        cycles="$(total "$kernel" "$limit") * CLOCK_MHZ * UNITS / 1e7"
        holds "$cycles >= 0.95 * ${formula% to *} && $cycles <= 1.05 * ${formula#* to }"
    done <expected.txt
}

@test "spellings of one kernel cost about the same" {
    local name plain
    for name in plainly at_length with_a_helper; do
        add_case "spelled_$name" "$name"
    done
    launch
    plain=$(total plainly cost)
    for name in at_length with_a_helper; do
        holds "$(total "$name" cost) < 1.15 * $plain && $plain < 1.15 * $(total "$name" cost)"
    done
}

@test "cost is in proportion to the groups" {
    local name ratio kernels=(streams shares_a_table shares_cells contends spills spelled_plainly)
    for name in "${kernels[@]}"; do
        add_case "$name" "$name-few" 'global 512'
        add_case "$name" "$name-many" 'global 4096'
    done
    launch
    for name in "${kernels[@]}"; do
        ratio="$(total "$name-many" cost) / $(total "$name-few" cost)"
        holds "$ratio > 7.8 && $ratio < 8.2"
    done
}

@test "groups spoil one another's compare-and-swaps only on cells that they share" {
    add_case swaps_shared_cells shared
    add_case swaps_own_cells own
    launch
    [ "$(total own atomic-retries)" -eq 0 ]
    # Before each of the 1024 swaps succeeds, half of the resident groups get there first.
    holds "$(total shared atomic-retries) == 1024 * (RESIDENT_WARPS / 8 * UNITS / 2 - 1)"
}

@test "resident groups are limited by warps, by slots and by local memory" {
    add_case streams warps
    add_case streams slots 'local 32'
    add_case streams memory
    sed -i 's/^scratch tile .*/scratch tile 32768/' memory/launch.txt
    sed -i 's/^scratch tile .*/scratch tile 4/' slots/launch.txt
    launch
    holds "$(total warps resident-groups) == RESIDENT_WARPS / 8"
    holds "$(total slots resident-groups) == RESIDENT_GROUPS"
    holds "$(total memory resident-groups) == int(LOCAL_BYTES / (32768 + LOCAL_RESERVED_BYTES))"
}
