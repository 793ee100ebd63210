#!/usr/bin/env bash
# Sets `clkit check` beside the plain script that a course would otherwise use: compile the lab, run
# its cases on PoCL with a cold cache, compare. No sandbox, simulator, monitor or sanitizer.
#
#     scripts/bench.sh [NN-name...]      ROUNDS=5 by default
set -euo pipefail

cd "$(dirname "$0")/.."
rounds=${ROUNDS:-5}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints "TASK RECIPE PARAMETER=N..." for each case of the whole program.
task_cases() {
    awk '/^\[/ { in_task = $1 == "[task"; task = substr($2, 1, length($2) - 1); recipe = task }
         in_task && $1 == "recipe" { recipe = $3 }
         in_task && $1 == "case" { $1 = $2 = $3 = ""; sub(/device=[a-z]*/, "")
                                   print task, recipe, $0 }' "labs/$1/lab.ini"
}

plain_script() {
    local lab=$1 job root=$PWD task recipe parameters
    job=$(mktemp -d "$work/job.XXXXXX")
    gcc -Icommon -Iharness "-Ilabs/$lab" "solutions/$lab/host.c" "labs/$lab/main.c" common/*.c \
        harness/lab*.c -lOpenCL -lm -o "$job/lab"
    cp "solutions/$lab/kernel.cl" "$job"
    task_cases "$lab" | while read -r task recipe parameters; do
        rm -rf "$job/case"
        # shellcheck disable=SC2086 # one word a parameter
        "$root/build/labs/$lab/reference" make "$recipe" 7 "$job/case" $parameters max_group=256
        (cd "$job" && POCL_CACHE_DIR=$job/cache ./lab --device portable "$task" case)
        "$root/build/labs/$lab/reference" compare "$job/case"
    done
}

clkit_check() {
    build/clkit check "$1" --from "solutions/$1"
}

milliseconds() {
    local start=${EPOCHREALTIME/[.,]/}
    "$@" >/dev/null
    echo $(((${EPOCHREALTIME/[.,]/} - start) / 1000))
}

median() {
    sort -n "$1" | sed -n "$(((rounds + 1) / 2))p"
}

# The most memory that a command's processes held together, in MB, sampled in a run of its own.
peak_memory() {
    "$@" >/dev/null &
    local top=$! peak=0 now
    while kill -0 "$top" 2>/dev/null; do
        now=$(ps -e -o pid=,ppid=,rss= | awk -v top="$top" '
            { parent[$1] = $2; size[$1] = $3 }
            END { for (pid in size) { for (p = pid; p > 1 && p != top; ) p = parent[p]
                                      if (p == top) sum += size[pid] }
                  print int(sum / 1024) }')
        peak=$((now > peak ? now : peak))
        sleep 0.02
    done
    echo "$peak"
}

[ $# -gt 0 ] || set -- 02-vector-add 04-grid-rounding 10-reduction
printf '%-20s %10s %10s %7s %10s %10s\n' lab 'script ms' 'clkit ms' ratio 'script MB' 'clkit MB'
for lab in "$@"; do
    make --silent -C "labs/$lab" "../../build/labs/$lab/reference" >/dev/null
    rm -f "$work/plain" "$work/clkit"
    for _ in $(seq "$rounds"); do
        milliseconds plain_script "$lab" >>"$work/plain"
        milliseconds clkit_check "$lab" >>"$work/clkit"
    done
    plain=$(median "$work/plain")
    clkit=$(median "$work/clkit")
    printf '%-20s %10d %10d %7s %10d %10d\n' "$lab" "$plain" "$clkit" \
        "$(awk "BEGIN { printf \"%.2f\", $clkit / $plain }")" \
        "$(peak_memory plain_script "$lab")" "$(peak_memory clkit_check "$lab")"
done
