#!/usr/bin/env bats
# clkit check --device times a kernel's large launch. No test here depends on how long it takes.

load ../helpers/grader

timed_lab() {
    use_tiny_course
    edit "$DEVICE_LAB/lab.ini" "s/^\[kernel twice\]/&\ntimed = $1/"
    answer 2-on-device .
}

@test "a right kernel is timed only when a device is named" {
    timed_lab n=100000
    clkit 0 check --all 2 --from . --device cpu
    matches 'earns no points\) twice \(n = 100000\): [0-9.]+ ms, [0-9.]+ GB/s'
    says "say little about a GPU"
    clkit 0 check 2 --from . --format json
    never_says timings
}

@test "the record's bandwidth counts each input and output once" {
    timed_lab n=100000
    clkit 0 check 2 --from . --device cpu --format json
    matches '"kernel": "twice", "case": "n = 100000", "ms": ([0-9.e-]+), "gb_per_s": ([0-9.e-]+)'
    awk -v ms="${BASH_REMATCH[1]}" -v rate="${BASH_REMATCH[2]}" \
        'BEGIN { bytes = ms * rate * 1e6; exit !(bytes > 799000 && bytes < 801000) }'
}

@test "a kernel that fails its checks is not timed" {
    timed_lab n=100000
    edit kernel.cl 's/2 \* x/3 * x/'
    clkit 1 check --all 2 --from . --device cpu
    never_says "Time on the device"
}

@test "a wrong output at the large size gives no time and costs no points" {
    timed_lab n=100000
    edit kernel.cl 's/size_t i/ushort i/'
    clkit 0 check --all 2 --from . --device cpu
    says "not timed: its output was wrong at this size"
    says "Score: 100/100"
}

@test "a faulty timed line is refused with its place" {
    timed_lab n=many
    clkit 2 check 2 --from .
    says "lab.ini:$(line_of "$DEVICE_LAB/lab.ini" timed): expected NAME=NUMBER"
}
