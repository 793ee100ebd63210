#!/usr/bin/env bash
# Prints something made from counts.csv, device.csv and pocl.csv in the folder DATA.
#
#     analyse.sh report DATA     the tables, as Markdown
#     analyse.sh plot DATA       the plot, as SVG
#     analyse.sh weights DATA    cost_weights.h, fitted on the labs that labs.csv marks for it
set -euo pipefail
export LC_ALL=C

here=$(dirname "$0")
data=${2:-}

fail() {
    echo "calibrate: $1" >&2
    exit 2
}

# run PROGRAM [USE]
run() {
    awk -v only="${2:-}" -f "$here/data.awk" -f "$here/$1.awk" \
        "$here/labs.csv" "$here/variants.csv" "$data/counts.csv" "$data/device.csv" "$data/pocl.csv"
}

[ $# -eq 2 ] || fail "usage: analyse.sh report|plot|weights DATA"
for file in counts device pocl; do
    [ -s "$data/$file.csv" ] ||
        fail "there is no $data/$file.csv; make calibrate-count and calibrate-time write these files"
done
case $1 in
report | plot) run "$1" ;;
weights) run fit fitted ;;
*) fail "'$1' is none of report, plot and weights" ;;
esac
