#!/usr/bin/env bash
# Shows how `clkit grade` scales with the size of a class. It grades made-up classes of a tiny lab
# that runs on the host alone, so it measures the grader's own work, and not PoCL or the simulator.
# Equal submissions would be graded once, so no two have the same code.
#
#     SIZES="300 3000"   the classes
#     COMPILING=100      the percentage that compile; the others cost several times less
#     JOBS=N             how many to grade at once; by default one a processor
set -euo pipefail
export LC_ALL=C

cd "$(dirname "$0")/.."
clkit=$PWD/build/clkit
read -ra sizes <<<"${SIZES:-300 3000}"
compiling=${COMPILING:-100}
jobs=${JOBS:-$(nproc)}
if ! [[ "${sizes[*]} $jobs" =~ ^([1-9][0-9]*\ )+[1-9][0-9]*$ && $compiling =~ ^(100|[1-9]?[0-9])$ ]]; then
    echo "SIZES and JOBS take whole numbers above 0, and COMPILING one from 0 to 100." >&2
    exit 2
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CLKIT_COURSE=$work/course

write_lab() {
    mkdir -p "$1" "$CLKIT_COURSE/solutions"
    cat >"$1/lab.ini" <<'END'
[lab]
format = 1
title = Twice
files = host.c
[task twice]
launches = no
case n10 = n=10
[check outputs]
kind = program-output
task = twice
points = 70
[check safety]
kind = program-safety
task = twice
needs = outputs
points = 30
END
    cat >"$1/main.c" <<'END'
#include "lab.h"
void twice(const int *x, int *y, size_t n);
static void run_twice(lab_run *run)
{
    const ocl_array *x = lab_input(run, "x", OCL_INT);
    twice(x->data, lab_output(run, "y", OCL_INT, x->count), x->count);
}
int main(int argc, char **argv)
{
    return lab_main(argc, argv, &(lab_task){"twice", run_twice}, 1);
}
END
    cat >"$1/reference.c" <<'END'
#include "reference.h"
static void make(ref_case *c)
{
    size_t n = ref_param(c, "n");
    int *x = ref_input(c, "x", OCL_INT, n);
    int *y = ref_expect(c, "y", OCL_INT, n);
    for (size_t i = 0; i < n; i++) {
        x[i] = ref_random_int(c, 1, 100000);
        y[i] = 2 * x[i];
    }
}
int main(int argc, char **argv)
{
    return ref_main(argc, argv, &(ref_recipe){"twice", make}, 1);
}
END
}

# write_class FOLDER SIZE. Those that compile are right, and are spread evenly among the others.
write_class() {
    local i end
    seq -f "$1/s%.0f" "$2" | xargs -d '\n' mkdir -p
    for ((i = 1; i <= $2; i++)); do
        end=
        ((i * compiling / 100 == (i - 1) * compiling / 100)) || end=';'
        printf '%s\n' '#include <stddef.h>' 'void twice(const int *x, int *y, size_t n)' '{' \
            '    for (size_t i = 0; i < n; i++)' \
            "        y[i] = (x[i] + $i) * 2 - $((2 * i))$end" '}' >"$1/s$i/host.c"
    done
}

# Prints the peak memory of clkit's first process, in kB. VmHWM leaves its children out and never
# falls, so sampling misses only what is added in the last 20 ms.
grade_and_watch() {
    local pid status peak=0
    "$clkit" grade "$1" --lab 1 --out "$1.graded" --jobs "$jobs" >"$work/log" 2>&1 &
    pid=$!
    while status='' && { read -rd '' status <"/proc/$pid/status" || true; } 2>/dev/null &&
        [[ $status =~ VmHWM:[[:space:]]*([0-9]+) ]]; do
        peak=${BASH_REMATCH[1]}
        read -rt 0.02 <>"$work/silence" || true # a sleep that starts no process
    done
    wait "$pid" && echo "$peak"
}

expect() {
    [ "$2" = "$3" ] && return
    echo "Expected $3 $1, but there were $2. clkit's last lines:" >&2
    tail -n 5 "$work/log" >&2
    exit 1
}

# measure SIZE LABEL DUE: adds a row to the table. CPU time includes every child's.
measure() {
    local TIMEFORMAT='%R %U %S' status=0 wall user system
    { time grade_and_watch "$work/class$1" >"$work/peak" || status=$?; } 2>"$work/time"
    expect "as the exit status" "$status" 0
    expect "to grade" "$(sed -n 's/ to grade, .*//p' "$work/log")" "$3"
    expect "full scores" "$(grep -c ': 100/100$' "$work/log")" $(($3 * compiling / 100))
    expect "zeros" "$(grep -c ': 0/100$' "$work/log")" $(($3 - $3 * compiling / 100))
    read -r wall user system <"$work/time"
    echo "$1 $2 $wall $user $system $(<"$work/peak")" | tee -a "$work/table" |
        awk '{ printf "%8d  %-9s %8.2f %8.2f %8.1f\n", $1, $2, $3, $4 + $5, $6 * 1024 / 1e6 }'
}

write_lab "$CLKIT_COURSE/labs/1-twice"
mkfifo "$work/silence"
echo "A tiny host-only lab, $jobs jobs. All submissions differ; $compiling% compile and are right."
printf '%8s  %-9s %8s %8s %8s\n' students run 'wall s' 'CPU s' 'peak MB'
for size in "${sizes[@]}"; do
    write_class "$work/class$size" "$size"
    measure "$size" first "$size"
    measure "$size" unchanged 0
    rm -rf "$work/class$size" "$work/class$size.graded"
done
awk '$6 > peak { peak = $6 }
     $2 == "first" { n = $1; wall = $3; cpu = $4 + $5; if (!n1) { n1 = n; wall1 = wall; cpu1 = cpu } }
     END { if (n > n1)
               printf "%g times the students took %.2f times the wall time (target: at most %g)" \
                      " and %.2f times the CPU time.\n", n / n1, wall / wall1, 1.1 * n / n1, cpu / cpu1
           printf "The coordinating process peaked at %.1f MB (target: under 200).\n",
                  peak * 1024 / 1e6 }' "$work/table"
