#!/bin/sh
# Audits with one seed several times, and fails unless every score and diagnosis is the same each
# time.
#
#     scripts/repeat-audit.sh TIMES [ARGUMENTS OF clkit audit]
set -eu

cd "$(dirname "$0")/.."
times=${1:?usage: $0 TIMES [ARGUMENTS OF clkit audit]}
shift

first=
for round in $(seq "$times"); do
    report=$(build/clkit audit --edited-starters --seed 7 "$@") || { echo "$report" && exit 1; }
    # Jobs end in any order.
    verdicts=$(echo "$report" | grep '^  ok' | sort)
    first=${first:-$verdicts}
    if [ "$verdicts" != "$first" ]; then
        echo "Round $round differs from round 1:"
        echo "$verdicts" | grep -vxF "$first"
        exit 1
    fi
done
echo "$(echo "$first" | wc -l) answers got the same score and diagnoses in $times of $times rounds."
