#!/usr/bin/env bash
# Shows how grading, marking and exporting scale with the size of a class. The made-up classes do a
# tiny lab on the host alone, so it measures the grader's own work, and not PoCL or the simulator.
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
points = 10
[check style]
kind = manual
points = 20
rubric = Names say what things are.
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

# write_class FOLDER SIZE: a Canvas download. Those that compile are right, and are spread evenly.
write_class() {
    local i end
    mkdir "$1"
    for ((i = 1; i <= $2; i++)); do
        end=
        ((i * compiling / 100 == (i - 1) * compiling / 100)) || end=';'
        printf '%s\n' '#include <stddef.h>' 'void twice(const int *x, int *y, size_t n)' '{' \
            '    for (size_t i = 0; i < n; i++)' \
            "        y[i] = (x[i] + $i) * 2 - $((2 * i))$end" '}' >"$1/doeal_$((10000 + i))_$((800000 + i))_host.c"
    done
}

# write_sheets SIZE: a mark, a comment and an adjustment for everyone, and their gradebook.
write_sheets() {
    local ids
    mapfile -t ids < <(seq 10001 $((10000 + $1)))
    {
        echo 'student,attempt,style points,style comment'
        printf '%s,1,15,host.c:5: Say why.\n' "${ids[@]}"
    } >"$work/marks.csv"
    {
        printf '%s\n' rule,lab,student,value,reason due,1,,2026-03-02, penalty,,,10%, late-days,,,3,
        printf 'adjust,1,%s,-5,no tests\n' "${ids[@]}"
    } >"$work/class$1.graded/policy.csv"
    {
        printf '%s\n' 'Student,ID,Section,Lab 1 (7)' 'Points Possible,,,100'
        printf '"Doe, Al",%s,A,\n' "${ids[@]}"
    } >"$work/gradebook$1.csv"
}

# Prints the peak memory of clkit's first process, in kB. VmHWM leaves its children out and never
# falls, so sampling misses only what is added in the last 20 ms.
run_and_watch() {
    local pid status peak=0
    "$clkit" "$@" >"$work/output" 2>"$work/errors" &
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

# measure SIZE LABEL ARGUMENT...: runs clkit, and adds a row to the table. CPU time includes children's.
measure() {
    local TIMEFORMAT='%R %U %S' status=0 wall user system
    { time run_and_watch "${@:3}" >"$work/peak" || status=$?; } 2>"$work/time"
    cat "$work/output" "$work/errors" >"$work/log"
    expect "as the exit status" "$status" 0
    read -r wall user system <"$work/time"
    echo "$1 $2 $wall $user $system $(<"$work/peak")" | tee -a "$work/table" |
        awk '{ printf "%8d  %-9s %8.2f %8.2f %8.1f\n", $1, $2, $3, $4 + $5, $6 * 1024 / 1e6 }'
}

# measure_grading SIZE LABEL DUE
measure_grading() {
    measure "$1" "$2" grade "$work/class$1" --lab 1 --out "$work/class$1.graded" --jobs "$jobs"
    expect "to grade" "$(sed -n 's/ to grade, .*//p' "$work/log")" "$3"
    expect "full scores" "$(grep -c ': 80/100' "$work/log")" $(($3 * compiling / 100))
    expect "zeros" "$(grep -c ': 0/100' "$work/log")" $(($3 - $3 * compiling / 100))
}

set_export_arguments() {
    export_arguments=(export "$work/class$1.graded" --to canvas --into "$work/gradebook$1.csv"
        --feedback "$work/class$1.graded/feedback.zip")
}

# An export is short, and a busy machine favours short runs. So the classes take turns, and the
# smaller one repeats until it has exported as many students. Prints SIZE REPEATS WALL USER SYSTEM.
time_exports_in_turn() {
    local TIMEFORMAT round size repeats i status=0
    for round in {1..5}; do
        for size in "${sizes[0]}" "${sizes[-1]}"; do
            repeats=$(((sizes[-1] + size - 1) / size))
            set_export_arguments "$size"
            TIMEFORMAT="$size $repeats %R %U %S"
            time for ((i = 0; i < repeats; i++)); do
                "$clkit" "${export_arguments[@]}" >"$work/log" 2>&1 || status=$?
            done
            expect "as the exit status in round $round" "$status" 0 2>&3
        done
    done 3>&2 2>&1
}

measure_export() {
    local graded=$work/class$1.graded right=$(($1 * compiling / 100))
    write_sheets "$1"
    measure "$1" marks marks "$graded" --lab 1 --from "$work/marks.csv"
    set_export_arguments "$1"
    measure "$1" export "${export_arguments[@]}"
    expect "grades of 90" "$(grep -c ',A,90.00$' "$work/log")" "$right"
    expect "grades of 10" "$(grep -c ',A,10.00$' "$work/log")" $(($1 - right))
    expect pages "$(bsdtar -tf "$graded/feedback.zip" | wc -l)" "$1"
}

write_lab "$CLKIT_COURSE/labs/1-twice"
mkfifo "$work/silence"
echo "A tiny host-only lab, $jobs jobs. All submissions differ; $compiling% compile and are right."
printf '%8s  %-9s %8s %8s %8s\n' students run 'wall s' 'CPU s' 'peak MB'
for size in "${sizes[@]}"; do
    write_class "$work/class$size" "$size"
    measure_grading "$size" first "$size"
    measure_grading "$size" unchanged 0
    measure_export "$size"
done
awk '($2 == "first" || $2 == "unchanged") && $6 > peak { peak = $6 }
     $2 == "first" { n = $1; wall = $3; cpu = $4 + $5; if (!n1) { n1 = n; wall1 = wall; cpu1 = cpu } }
     END { if (n > n1)
               printf "%g times the students took %.2f times the wall time (target: at most %g)" \
                      " and %.2f times the CPU time.\n", n / n1, wall / wall1, 1.1 * n / n1, cpu / cpu1
           printf "The coordinating process peaked at %.1f MB (target: under 200).\n",
                  peak * 1024 / 1e6 }' "$work/table"
((sizes[-1] > sizes[0])) || exit 0
time_exports_in_turn | awk -v n1="${sizes[0]}" -v n="${sizes[-1]}" '
    { runs[$1] += $2; wall[$1] += $3; cpu[$1] += $4 + $5 }
    END { for (size in runs) { wall[size] /= runs[size]; cpu[size] /= runs[size] }
          printf "In turns, a mean export took %.2f s and %.2f s, and %.2f s and %.2f s of CPU time.\n",
                 wall[n1], wall[n], cpu[n1], cpu[n]
          printf "That is %.2f times the wall time (target: at most %g) and %.2f times the CPU time.\n",
                 wall[n] / wall[n1], 1.1 * n / n1, cpu[n] / cpu[n1] }'
