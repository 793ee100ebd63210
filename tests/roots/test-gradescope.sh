#!/bin/sh
# Builds lab 04's autograder in a bare Debian, in Gradescope's folders, and grades uploads with it
# on half a CPU and 768 MB. It prints the time and the peak memory of each. Namespaces and Landlock
# are left out, since Gradescope may have neither.
set -eu

HERE=$(cd "$(dirname "$0")" && pwd)
ROOT=$HERE/../..
LAB=04-grid-rounding

fail() {
    printf 'test-gradescope.sh: %s\n' "$1" >&2
    exit 1
}

# upload NAME [FILE SCRIPT]: the solution, perhaps changed by a script for sed.
upload() {
    mkdir -p "$work/uploads/$1"
    cp "$ROOT/solutions/$LAB/host.c" "$ROOT/solutions/$LAB/kernel.cl" "$work/uploads/$1"
    [ $# -eq 1 ] || sed -i "$3" "$work/uploads/$1/$2"
}

# host_first NAME STATEMENTS: every task runs them before anything else.
host_first() {
    upload "$1" host.c "1i #include <stdlib.h>\\n#include <string.h>\\n#include <unistd.h>
/^\\(cl_uint count_groups\\|void run_saxpy\\|double time_saxpy\\)(/{n;s/\$/ $2/}"
}

make_uploads() {
    upload "solution/My Lab"
    mv "$work/uploads/solution/My Lab/kernel.cl" "$work/uploads/solution/My Lab/Kernel.CL"
    upload mistake
    patch -s -p1 -d "$work/uploads/mistake" <"$ROOT/solutions/$LAB/mistakes/no-guard.patch"
    mkdir "$work/uploads/empty"
    upload kernel-loop kernel.cl 's/^    if (i < n)/    for (volatile int on = 1; on;) {}\n&/'
    host_first host-loop 'for (volatile int on = 1; on;) {}'
    host_first memory-hog 'for (int i = 0; i < 150; i++) memset(malloc(10 << 20), 1, 10 << 20);'
    host_first deadline 'sleep(100);'
    # It gives a wrong answer if it can open anything of the autograder's.
    host_first reader 'if (!access("\/autograder\/submission_metadata.json", R_OK) || !access("\/autograder\/source\/settings.sh", R_OK) || !access("\/autograder\/results", X_OK)) exit(1);'
}

# Below this process's own groups, so that their limits still hold.
make_cgroups() {
    own_memory=/sys/fs/cgroup/memory$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)
    own_cpu=/sys/fs/cgroup/cpu$(sed -n 's/^[0-9]*:cpu\(,cpuacct\)\{0,1\}://p' /proc/self/cgroup)
    if [ -f /sys/fs/cgroup/cgroup.controllers ] || [ ! -w "$own_memory" ] || [ ! -w "$own_cpu" ]; then
        echo "There are no version 1 cgroups to write to, so CPU and memory are not limited."
        return
    fi
    memory=$own_memory/clkit-$$
    cpu=$own_cpu/clkit-$$
    mkdir "$memory" "$cpu"
    echo $((768 * 1024 * 1024)) >"$memory/memory.limit_in_bytes"
    echo 0 >"$memory/memory.swappiness"
    echo 100000 >"$cpu/cpu.cfs_period_us"
    echo 50000 >"$cpu/cpu.cfs_quota_us"
}

clean_up() {
    rm -rf "$work"
    [ -z "$memory" ] || rmdir "$memory" "$cpu"
}

write_job() {
    printf "memory='%s' cpu='%s'\n" "$memory" "$cpu" >"$work/job.sh"
    cat "$HERE/fixtures/gradescope-job.sh" >>"$work/job.sh"
}

# expect NAME SCORE STANDING WORDS
expect() {
    jq -e --argjson score "$2" --arg standing "$3" --arg words "$4" \
        '.score == $score and .extra_data.standing == $standing and
            ([.output, .tests[].output] | join("") | contains($words))' \
        "$work/$1.json" >/dev/null ||
        fail "$1 should have $2 points, be \"$3\" and say \"$4\": $(cat "$work/$1.json")"
}

work=$(mktemp -d)
memory=
cpu=
trap clean_up EXIT
trap 'exit 130' INT TERM

"$ROOT/build/clkit" package gradescope "$LAB" "$work/lab.zip" >/dev/null
mkdir "$work/source"
bsdtar -xf "$work/lab.zip" -C "$work/source"
make_uploads
make_cgroups
write_job
"$HERE/root.sh" --with "$work" '. /mnt/job.sh'

expect solution 100 graded "kernel.cl was taken from My Lab/Kernel.CL"
expect mistake 70 graded out-of-range-write
expect empty 0 graded missing-file
expect kernel-loop 15 graded kernel-hang
expect host-loop 40 graded "still running after 10 seconds"
expect memory-hog 40 graded "stopped at 512 MiB"
expect reader 100 graded 100/100
expect deadline 40 error "THIS IS NOT A GRADE"
[ -z "$memory" ] || grep -qx 'oom_kill 0' "$memory/memory.oom_control" ||
    fail "the kernel killed a process for want of memory"
echo "The Gradescope autograder works in a bare Debian."
