#!/usr/bin/env bats
# The committed weights, counts and figures must follow from one another. No test here needs a GPU.

load ../helpers/grader

analyse() { "$ROOT/scripts/calibration/analyse.sh" "$@"; }

copy_data() { cp "$ROOT"/scripts/calibration/data/*.csv .; }

@test "the weights are what the fit gives, whatever the held-out times are" {
    copy_data
    edit device.csv 's/^\(\(08\|11\|13\)-.*\),.*/\1,7/'
    analyse weights . | diff "$ROOT/grader/simulator/watch/cost_weights.h" -
}

@test "the plot is what the data give" {
    analyse plot "$ROOT/scripts/calibration/data" | diff "$ROOT/docs/calibration.svg" -
}

@test "the calibration's figures in docs/evidence.md are the data's" {
    local time cost
    analyse report "$ROOT/scripts/calibration/data" >tables
    grep '^| \*\*' tables >totals
    [ "$(wc -l <totals)" -eq 3 ]
    grep '^| \*\*\(Fitted\|Held out\)' "$ROOT/docs/evidence.md" | diff totals -

    read -r time cost < <(awk -F'|' 'NF == 7 && $6 ~ /\.[0-9][0-9] $/ { print $5, $6 }' tables | sort -rn)
    run cat "$ROOT/docs/evidence.md"
    says "is $time times as slow has $cost of the other's cost"
}

@test "every variant has a row in every file" {
    local file
    (cd "$ROOT/scripts/calibration" && printf '%s\n' */*.cl) | sed 's|/|,|; s/\.cl$//' | sort >variants
    for file in variants data/counts data/device data/pocl; do
        grep '^[0-9]' "$ROOT/scripts/calibration/$file.csv" | cut -d, -f1,2 | sort | diff variants -
    done
}

@test "the simulator still gives the committed counts" {
    local chosen='atomic-swap|padded$|strided-tree|local-atomics|one-loader|local-bins|turned-tiles'
    "$ROOT/scripts/calibration/measure.sh" count "$chosen" >counts.csv
    [ "$(wc -l <counts.csv)" -eq 9 ]
    run grep -vxFf "$ROOT/scripts/calibration/data/counts.csv" counts.csv
    [ -z "$output" ] || complain "count and fit again, as docs/cost-model.md says"
}

# rows HEADING FIGURE...   for three seen variants and a fresh one
rows() {
    printf 'lab,variant,%s\r\n' "$1"
    printf '13-matmul,%s,%s\r\n' tiled "$2" no-tiles "$3" thin-tiles "$4" one-tile "$5"
}

@test "close pairs and pairs across sets are left out, and a tie is wrong" {
    rows ms 2 3 4 99 >device.csv
    rows cost 5 5 6 99 >counts.csv
    rows ms 1 3 2 99 >pocl.csv
    run analyse report .
    says "revised** | 1 of 2 (50%) | 2 of 2 (100%) |"
    says "fresh** | none | none |"
    says "| 13-matmul, seen | no-tiles | tiled | 1.50 | 1.00 |"
}

@test "a variant that PoCL cannot run still counts for the model" {
    rows ms 2 3 4 99 >device.csv
    rows cost 5 5 6 99 >counts.csv
    rows ms 1 none 2 99 >pocl.csv
    run analyse report .
    says "revised** | 1 of 2 (50%) | 1 of 1 (100%) |"
}

@test "missing or faulty data is refused" {
    run analyse report .
    [ "$status" -eq 2 ]
    says "there is no ./counts.csv"
    copy_data
    edit pocl.csv '/,halving,/d'
    run analyse report .
    [ "$status" -eq 2 ]
    says "10-reduction/halving has no figure for pocl"
    edit device.csv 's/,halving,.*/,halving,fast/'
    run analyse report .
    [ "$status" -eq 2 ]
    says "'fast' is no figure for ms"
}
