#!/usr/bin/env bash
# What a course would use without clkit: compile the lab, run its cases on PoCL with a cold cache,
# compare. No sandbox, simulator, monitor or sanitizer. Run it from the course's root.
#
#     plain.sh LAB SCRATCH SUBMISSION    status 1 if a case fails, and 2 if nothing could be run
set -uo pipefail

lab=$1 submission=$3 reference=$PWD/build/labs/$1/reference status=0

# cases KIND: prints "NAME RECIPE PARAMETER=N..." for each case of a task, or of a kernel.
cases() {
    awk -v kind="[$1" '
        /^\[/ { wanted = $1 == kind; name = substr($2, 1, length($2) - 1); recipe = name }
        wanted && $1 == "recipe" { recipe = $3 }
        wanted && $1 == "case" { $1 = $2 = $3 = ""; gsub(/(device|kernel-limit)=[^ ]*/, "")
                                 print name, recipe, $0 }' "labs/$lab/lab.ini"
}

job=$(mktemp -d "$2/job.XXXXXX") || exit 2
if [ -f "labs/$lab/main.c" ]; then
    kind=task
    gcc -Icommon -Iharness "-Ilabs/$lab" "$submission/host.c" "labs/$lab/main.c" common/*.c \
        harness/lab*.c -lOpenCL -lm -o "$job/lab" || exit 2
    launch() { ./lab --device portable "$1" case; }
else
    # With no host code to compile, a ready-made program launches the kernels.
    kind=kernel driver=$PWD/build/probes/driver
    launch() { "$driver" run "$1" case portable; }
fi
[ ! -f "$submission/kernel.cl" ] || cp "$submission/kernel.cl" "$job"
while read -r name recipe parameters; do
    rm -rf "$job/case"
    # shellcheck disable=SC2086 # one word a parameter
    "$reference" make "$recipe" 7 "$job/case" $parameters max_group=256 || exit 2
    (cd "$job" && POCL_CACHE_DIR=$job/cache launch "$name") &&
        "$reference" compare "$job/case" || status=1
done < <(cases "$kind")
exit "$status"
