#!/usr/bin/env bats
# Who judges a case: the simulator as far as its budget of work goes, and PoCL unless it breaks down.

load ../helpers/grader

mine() {
    use_tiny_course
    answer 2-on-device mine
}

# first STATEMENTS: the kernel runs them on line 4, before it stores its result.
first() { edit mine/kernel.cl "/y\[i\] = /i $1"; }

# spin CONDITION ROUNDS: right, but slow where the condition holds.
spin() { first "for (volatile uint k = 0; $1 && k < $2; k++) {}"; }

add_case() { edit "$DEVICE_LAB/lab.ini" "/^\[$1 twice\]/a case $2"; }

causes_are() {
    [ "$(jq -r '[.checks[].diagnoses[]? | select(.follows_from | not) | .id] | unique | join(" ")' \
        <<<"$output")" = "$1" ] || complain "expected the causes: $1"
}

@test "a large case is simulated, whatever an older lab.ini says" {
    mine
    edit "$DEVICE_LAB/lab.ini" 's/^format = 1/&\nsimulate-up-to = 5/'
    add_case task 'large = n=200000'
    first 'if (i == 199999) y[i + 1] = 0;'
    clkit 1 check --all 2 --from mine
    matches "kernel.cl:4:[0-9]+: out-of-range-write"
    says "y[200000]"
}

@test "small arrays with more work than the budget are judged on PoCL" {
    mine
    spin 'get_global_size(0) == 10 && i == 0' 30000000
    clkit 0 check --all 2 --from mine
    never_says Note:
    edit mine/kernel.cl 's/2 \* x\[i\]/& + (i == 9)/'
    clkit 1 check --all 2 --from mine
    says "FAIL outputs"
    never_says hang
}

@test "what was found before the budget ran out stands" {
    mine
    first 'if (get_global_size(0) == 10) y[i] = x[i + 1];'
    edit mine/kernel.cl '/^}/i for (volatile uint k = 0; get_global_size(0) == 10 && k < 30000000; k++) {}'
    clkit 1 check --all 2 --from mine
    matches "kernel.cl:4:[0-9]+: out-of-range-read"
    never_says hang
}

@test "a kernel's case with more work than the budget is judged on PoCL" {
    mine
    edit "$DEVICE_LAB/reference.c" 's/.global = {n}/&, .local = {1}/'
    add_case kernel 'long = n=400'
    spin 'get_global_size(0) == 400' 500000
    edit mine/kernel.cl 's/2 \* x\[i\]/& + (i == 399)/'
    clkit 1 check 2 --from mine --format json
    jq -e '.checks[] | select(.name == "kernel-outputs") | .diagnoses[0].case == "long"' <<<"$output"
    never_says hang
}

@test "where PoCL crashes on a right kernel, the simulator's verdict stands and the record says so" {
    mine
    on_pocl_alone mine '*(volatile global int *)8 = 0;'
    # One case is beyond the first budget.
    spin 'get_global_size(0) == 10 && i == 0' 10000000
    clkit 0 check 2 --from mine --format json
    jq -e '.score == 100 and .status == "graded"' <<<"$output"
    matches '"device_fault": "PoCL crashed on case n3 of task twice'
}

@test "wrong values on PoCL are overruled only if the kernel gives some without the host" {
    mine
    add_case kernel 'n12 = n=12'
    on_pocl_alone mine 'if (i == 9) y[i] = ~y[i];'
    clkit 0 check --all 2 --from mine
    says "Note: PoCL gave wrong values on case n12 of kernel twice without host.c, and on case n10"
    # Now PoCL gets the kernel right, and the host spoils the answer there.
    answer 2-on-device mine
    edit mine/host.c '1i #include <stdlib.h>'
    edit mine/host.c '/clEnqueueReadBuffer/a if (!getenv("CLKIT_SIMULATE")) y[0] = ~y[0];'
    clkit 3 check --all 2 --from mine
    says "ERROR outputs"
    never_says Note:
}

@test "a kernel that PoCL gets wrong excuses no host that is wrong beyond the first budget" {
    mine
    add_case kernel 'n12 = n=12'
    on_pocl_alone mine 'if (i == 9) y[i] = ~y[i];'
    spin 'get_global_size(0) == 10 && i == 0' 10000000
    edit mine/host.c '/clEnqueueReadBuffer/a if (n == 10) y[0] = ~y[0];'
    clkit 1 check --all 2 --from mine
    says "FAIL outputs"
    never_says Note:
}

@test "a crash on PoCL excuses no case that is wrong in the simulator" {
    mine
    on_pocl_alone mine '*(volatile global int *)8 = 0;'
    spin 'get_global_size(0) == 10 && i == 0' 10000000
    edit mine/kernel.cl 's/2 \* x\[i\]/& + (i == 9)/'
    clkit 1 check --all 2 --from mine
    says "FAIL outputs"
    never_says Note:
}

@test "where PoCL runs out of time on a right kernel, it keeps its points" {
    mine
    edit "$DEVICE_LAB/lab.ini" 's/^format = 1/&\ncpu-seconds = 1/'
    on_pocl_alone mine 'for (volatile long k = 0; k < 60000000000; k++) {}'
    clkit 0 check --all 2 --from mine
    says "Note: PoCL ran out of time on case n3 of task twice."
}

@test "a host that keeps launching is stopped by the lab's limit" {
    mine
    edit "$DEVICE_LAB/lab.ini" 's/^format = 1/&\ncpu-seconds = 1/; /n3 = /d'
    spin 1 5000
    edit mine/host.c '/clEnqueueNDRangeKernel/i for (int k = 0; k < 100000000; k++)'
    CLKIT_PROFILE=profile clkit 1 check --all 2 --from mine
    says "hang The program was still running after 1 second"
    [ "$(grep -c simulate-program profile)" -eq 1 ]
}

@test "where PoCL lacks an image format, the simulator's verdict stands" {
    mine
    edit mine/host.c '1i #include <stdio.h>\n#include <stdlib.h>'
    # The host writes what the monitor does on such a PoCL.
    edit mine/host.c '/ocl_build_file/i if (!getenv("CLKIT_SIMULATE")) {\
        fputs("{\\"event\\":\\"device-lacks\\",\\"what\\":\\"images of CL_R\\"}\\n",\
              fopen(getenv("CLKIT_EVENTS"), "a"));\
        exit(1); }'
    clkit 0 check --all 2 --from mine
    says "Note: PoCL has no images of CL_R, and failed on case n3"
}

@test "where PoCL lacks a built-in function, the simulator judges alone" {
    mine
    edit mine/kernel.cl '1i void __attribute__((overloadable)) absent(int);'
    on_pocl_alone mine 'absent(1);'
    clkit 0 check --all 2 --from mine
    says "Note: PoCL cannot build kernel.cl"
}

@test "a right kernel that takes a turn for each work-item keeps its points for being right" {
    answer 10-reduction mine
    edit mine/kernel.cl 's/kernel void reduce_sum(/kernel void unused(/'
    cat "$BATS_TEST_DIRNAME/fixtures/sum-in-turns.cl" >>mine/kernel.cl
    clkit 1 check 10 --from mine --format json
    jq -e '[.checks[] | select(.status != "pass") | .name] == ["kernel-tree", "speed"]' <<<"$output"
}

@test "a hang is named, and an unset counter comes before it" {
    mine
    first 'for (uint k = 9; k >= 0; k--) {}'
    clkit 1 check 2 --from mine --format json
    causes_are kernel-hang
    edit mine/kernel.cl 's/uint k = 9; k >= 0; k--/int k; k < 9; k++/'
    clkit 1 check 2 --from mine --format json
    causes_are unset-value
}

@test "a lock that hangs a warp fails" {
    mine
    first 'local int lock; if (get_local_id(0) == 0) lock = 0; barrier(CLK_LOCAL_MEM_FENCE);\
        while (atomic_cmpxchg(&lock, 0, 1)) {}\
        atomic_xchg(&lock, 0);'
    clkit 1 check 2 --from mine --format json
    causes_are lock-hangs-warp
}

@test "undefined arithmetic costs the points for safety" {
    while IFS='|' read -r id statement; do
        mine
        first "if ($statement == -7) return;"
        clkit 1 check 2 --from mine --format json
        causes_are "$id"
        jq -e '.score == 85' <<<"$output"
    done <<'END'
signed-overflow|x[i] + INT_MAX
division-by-zero|x[i] / (int)i
mul24-too-wide|mul24(x[i] + (1 << 24), 1)
END
}

@test "constant memory over 64 KiB is found in a task's case and in a kernel's" {
    mine
    edit mine/kernel.cl 's/global const/constant/'
    add_case task 'full = n=16384'
    clkit 0 check --all 2 --from mine
    add_case task 'over = n=16385'
    clkit 1 check 2 --from mine --format json
    causes_are constant-memory-limit
    add_case kernel 'over = n=16385'
    clkit 1 check 2 --from mine --format json
    causes_are constant-memory-limit
    says '"subject": "kernel twice"'
}

@test "double fails unless the lab needs it, and then only on a device without it" {
    mine
    first 'volatile double d = x[i];'
    clkit 1 check --all 2 --from mine
    says "kernel.cl:4: double-unsupported"
    says "Score: 85/100"
    edit "$DEVICE_LAB/lab.ini" 's/^format = 1/&\ndoubles = yes/'
    clkit 0 check --all 2 --from mine
    add_case kernel 'plain = n=4 device=mobile'
    clkit 1 check 2 --from mine --format json
    causes_are double-unsupported
}

@test "a lab whose arrays hold doubles needs no setting" {
    mine
    edit "$DEVICE_LAB/reference.c" 's/ref_launch(c, "x y"/ref_input(c, "d", OCL_DOUBLE, 1);\n&/'
    first 'volatile double d = x[i];'
    clkit 0 check --all 2 --from mine
}

@test "a literal without its f is only advice, and a guarded double is right" {
    mine
    edit mine/kernel.cl 's/2 \* x\[i\]/x[i] * 2.0/; 1i #ifdef cl_khr_fp64\ntypedef double real;\n#endif'
    clkit 0 check --all 2 --from mine
    matches "kernel.cl:7:[0-9]+: .*double precision constant"
}
