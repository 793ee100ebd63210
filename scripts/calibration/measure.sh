#!/usr/bin/env bash
# Runs each variant in variants.csv, checks its output, and prints a CSV row for it.
#
#     measure.sh count [PATTERN]          its counts in the simulator, at the small size
#     measure.sh time DEVICE [PATTERN]    its median time on the device, at the large size
#
# PATTERN is a regular expression for LAB/VARIANT. The Makefile builds what this needs.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
driver=$root/build/probes/driver

fail() {
    echo "calibrate: $1" >&2
    exit 2
}

# Prints LAB,VARIANT,KERNEL,PARAMETERS for each variant that matches, at the size in this column.
plan() {
    awk -F, -v OFS=, -v column="$1" -v pattern="$2" '
        { sub(/\r$/, "") }
        FNR == 1 { next }
        NR == FNR { kernel[$1] = $2; next }
        ($1 "/" $2) ~ pattern { print $1, $2, kernel[$1], $column }
    ' "$root/scripts/calibration/labs.csv" "$root/scripts/calibration/variants.csv"
}

reference() {
    "$root/build/calibration/$lab/reference" "$@"
}

# A large case takes seconds to make, so neighbours with the same parameters share one.
prepare_case() {
    if [ "$lab $parameters" != "${prepared:-}" ]; then
        rm -rf case
        # shellcheck disable=SC2086 # the parameters are separate words
        reference make "$kernel" 1 case $parameters
        prepared="$lab $parameters"
    fi
    rm -rf case/out events.jsonl
    cp "$root/scripts/calibration/$lab/$variant.cl" kernel.cl
}

check_output() {
    local said
    said=$(reference compare case 2>&1) || fail "$lab/$variant gave a wrong output: $said"
}

count_variant() {
    local totals
    grep -qx 'count 32 32' case/launch.txt || echo 'count 32 32' >>case/launch.txt
    CLKIT_EVENTS=events.jsonl "$driver" simulate-one "$kernel" case
    ! grep '"event":"finding"' events.jsonl >&2 || fail "the simulator faults $lab/$variant"
    check_output
    totals=$(sed -n 's/.*"totals":{\([^}]*\)}.*/\1/p' events.jsonl)
    [ -n "${has_header:-}" ] || echo "lab,variant,$(sed -E 's/"([^"]*)":[0-9]+/\1/g' <<<"$totals")"
    has_header=yes
    echo "$lab,$variant,$(sed -E 's/"[^"]*"://g' <<<"$totals")"
}

time_variant() {
    local figures
    if ! figures=$("$driver" time "$kernel" case "$device"); then
        echo "calibrate: the device cannot run $lab/$variant, so its time is 'none'" >&2
        echo "$lab,$variant,none"
        return
    fi
    check_output
    awk -v name="$lab,$variant" '$1 == "timed" { printf "%s,%.4f\n", name, $2 / 1e6 }' <<<"$figures"
}

# each_variant ACTION COLUMN PATTERN
each_variant() {
    local rows
    rows=$(plan "$2" "$3")
    [ -n "$rows" ] || fail "no variant matches '$3'"
    while IFS=, read -r lab variant kernel parameters; do
        echo "  $step  $lab/$variant" >&2
        prepare_case
        "$1" </dev/null
    done <<<"$rows"
}

step=${1:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if [ "$step" = count ] && [ $# -le 2 ]; then
    each_variant count_variant 3 "${2:-.}"
elif [ "$step" = time ] && [ $# -ge 2 ] && [ $# -le 3 ]; then
    device=$2
    name=$("$driver" describe "$device" | tail -n 1)
    echo "# $name, driver $("$driver" version "$device")"
    echo lab,variant,ms
    each_variant time_variant 4 "${3:-.}"
else
    fail "usage: measure.sh count [PATTERN], or measure.sh time DEVICE [PATTERN]"
fi
