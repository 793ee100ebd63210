#!/usr/bin/env bash
# What a course would use without clkit: compile the lab, run its cases on PoCL with a cold cache,
# compare. No sandbox, simulator, monitor or sanitizer. Run it from the course's root.
#
#     plain.sh LAB SCRATCH SUBMISSION    status 1 if a case fails, and 2 if nothing could be run
set -uo pipefail

lab=$1 submission=$3 reference=$PWD/build/labs/$1/reference status=0

# Prints "TASK RECIPE PARAMETER=N..." for each case of the whole program.
task_cases() {
    awk '/^\[/ { in_task = $1 == "[task"; task = substr($2, 1, length($2) - 1); recipe = task }
         in_task && $1 == "recipe" { recipe = $3 }
         in_task && $1 == "case" { $1 = $2 = $3 = ""; gsub(/(device|kernel-limit)=[^ ]*/, "")
                                   print task, recipe, $0 }' "labs/$lab/lab.ini"
}

job=$(mktemp -d "$2/job.XXXXXX") || exit 2
gcc -Icommon -Iharness "-Ilabs/$lab" "$submission/host.c" "labs/$lab/main.c" common/*.c \
    harness/lab*.c -lOpenCL -lm -o "$job/lab" || exit 2
[ ! -f "$submission/kernel.cl" ] || cp "$submission/kernel.cl" "$job"
while read -r task recipe parameters; do
    rm -rf "$job/case"
    # shellcheck disable=SC2086 # one word a parameter
    "$reference" make "$recipe" 7 "$job/case" $parameters max_group=256 || exit 2
    (cd "$job" && POCL_CACHE_DIR=$job/cache ./lab --device portable "$task" case) &&
        "$reference" compare "$job/case" || status=1
done < <(task_cases)
exit "$status"
