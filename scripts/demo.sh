#!/bin/sh
# Grades a small made-up class, whose answers are lab 10's solution and some of its patches.
set -eu

cd "$(dirname "$0")/.."
solution=solutions/10-reduction
class=build/demo/class
graded=build/demo/graded

# add_student NAME [PATCH]
add_student() {
    mkdir -p "$class/$1"
    cp "$solution/host.c" "$solution/kernel.cl" "$class/$1"
    [ $# -eq 1 ] || patch --silent --no-backup-if-mismatch -d "$class/$1" -p1 <"$solution/$2.patch"
}

rm -rf build/demo
add_student sample-ada
add_student sample-ben mistakes/no-first-barrier
add_student sample-cho mistakes/no-guard
add_student sample-dev mistakes/leaked-passes
add_student sample-eva mistakes/group-of-512
add_student sample-fay mistakes/min-padded-with-zero

echo "\$ build/clkit grade $class --lab 10 --out $graded"
build/clkit grade "$class" --lab 10 --out "$graded" --seed 7

printf '\n$ cat %s\n' "$graded/grades.csv"
awk -F, '{ printf "%-12s %-14s %5s %9s  %-8s %s\n", $1, $3, $4, $5, $6, $7 }' "$graded/grades.csv"

printf '\nOn PoCL, sample-ben gets every sum right. This is the feedback:\n\n'
cat "$graded/students/sample-ben/10-reduction.txt"

printf '\n%s\n' 'Now write a kernel of your own. This shows the first puzzle:' \
    '    build/clkit watch' \
    'Solve it in labs/00-first-kernels/kernel.cl, and save.'
