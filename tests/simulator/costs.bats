#!/usr/bin/env bats
# The simulator's counts, through the real driver, against those worked out in costs.cl.

load ../helpers/batch

setup() {
    local root="$BATS_TEST_DIRNAME/../.."
    PROBES=$root/build/probes
    cd "$BATS_TEST_TMPDIR" || return
    cp "$root/tests/simulator/costs.cl" kernel.cl
}

# add_case KERNEL LINE...   the lines override those of the usual launch.txt
add_case() {
    mkdir "$1"
    echo "$1 $1" >>plan.txt
    printf '%s\n' 'global 32' 'local 32' 'output data int 4096' 'scratch tile 4096' "${@:2}" \
        >"$1/launch.txt"
}

# Plans every kernel, and writes lines "KERNEL MEASURE=COUNT" to expected.txt.
plan_all() {
    local first second rest count counts=() lines=()
    while read -r first second rest; do
        case "$first $second" in
        '// launch') lines+=("$rest") ;;
        '// expect') read -ra counts <<<"${counts[*]} $rest" ;;
        'kernel void')
            add_case "${rest%%(*}" 'count 32 32' "${lines[@]}"
            for count in "${counts[@]}"; do
                echo "${rest%%(*} $count"
            done
            counts=() lines=()
            ;;
        esac
    done <kernel.cl >expected.txt
}

costs() {
    launch
    jq -c 'select(.event == "costs")' ./*/events.jsonl
    rm ./*/events.jsonl
}

@test "every count is the one worked out by hand" {
    plan_all
    costs | jq -r '.kernel as $k | .totals | to_entries[] | "\($k) \(.key)=\(.value)"' >actual.txt
    [ "$(wc -l <expected.txt)" -gt 80 ]
    run grep -vxFf actual.txt expected.txt
    echo "not counted: $output"
    [ "$status" -eq 1 ]
}

@test "counts are the same on every run, and each total is the sum of its lines" {
    plan_all
    costs >first.jsonl
    costs | diff first.jsonl -
    jq -es 'length > 20 and all(.[]; . as $event | .totals | del(.cost, .groups, .["resident-groups"]) | to_entries |
        all(.[]; .key as $key | .value == ([$event.lines[].counts[$key] // 0] | add)))' first.jsonl
}

@test "a count is on the line that makes the access, even in a helper" {
    add_case two_calls 'count 32 32'
    [ "$(costs | jq '.lines[] | select(.counts["store-sectors"]).line')" = \
        "$(grep -nF '*cell = 0' kernel.cl | cut -d: -f1)" ]
}

@test "nothing is counted unless the launch asks" {
    add_case small_groups
    launch
    [ "$(cat small_groups/ending.txt)" = 'exit 0' ]
    [ "$(jq -r .event small_groups/events.jsonl)" = watching ]
}

@test "a faulty warp width is named" {
    add_case coalesced 'count 24 32'
    run "$PROBES/driver" simulate-one coalesced coalesced
    [ "$status" -eq 3 ]
    [[ $output == *'two powers of two'* ]]
}
