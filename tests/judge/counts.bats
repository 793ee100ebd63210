#!/usr/bin/env bats
# Points from counts, and clkit count.

load ../helpers/grader

# The tiny lab gains a check that 64 ints are loaded in 8 sectors. With no host.c, only the kernel
# is judged.
count_sectors() {
    use_tiny_course
    edit "$DEVICE_LAB/lab.ini" 's/= 35/= 15/; s/^case n8 .*/&\ncase n64 = n=64 device=wide/'
    edit "$DEVICE_LAB/reference.c" 's/.global = {n}/&, .local = {n}/'
    printf '%s\n' '[check sectors]' 'kind = kernel-count' 'kernel = twice' 'case = n64' \
        'measure = load-sectors' 'full = 8' 'zero = 28' 'needs = kernel-outputs' 'points = 20' \
        >>"$DEVICE_LAB/lab.ini"
    answer 2-on-device mine
    rm mine/host.c
}

# Two requests, each of every second int: 16 sectors.
scatter() {
    edit mine/kernel.cl 's/y\[i\] = .*/if (i % 2) y[i] = 2 * x[i]; else y[i] = x[i] * 2;/'
}

sectors() { jq -cS ".checks[] | select(.name == \"sectors\") | $1" <<<"$output"; }

@test "a count within the goal passes, and stays in the record" {
    count_sectors
    clkit 1 check 2 --from mine --format json
    [ "$(sectors '[.status, .score, .count]')" = \
        '["pass",20,{"full":8,"measure":"load-sectors","value":8,"zero":28}]' ]
}

@test "a higher count earns part of the points, and is told its line and cause" {
    count_sectors
    scatter
    clkit 1 check --all 2 --from mine
    says "FAIL sectors 12/20 mine/kernel.cl:4: scattered-loads"
    says "Each warp's load touches 8 sectors where 4 would do. In all, load-sectors is 16."
    says "Score: 42/100"
}

@test "a wrong kernel's counts are not judged, even when one case is replayed" {
    count_sectors
    scatter
    edit mine/kernel.cl 's/2 \* x/3 * x/'
    clkit 1 check 2 --from mine --format json
    [ "$(sectors '[.status, .score, .count, .diagnoses]')" = '["skip",0,null,[]]' ]
    clkit 1 check 2 --from mine --case n64 --format json
    [ "$(sectors '[.status, .score, .count, .diagnoses]')" = '["skip",0,null,[]]' ]
    clkit 1 count 2 --from mine
    says "The kernel is not yet right"
}

@test "clkit count shows totals, thresholds and lines" {
    count_sectors
    clkit 0 count 2 --from mine
    says "sectors load-sectors 8 8 28"
    never_says load-requests
    clkit 0 count 2 --from mine --counters
    says "kernel twice, case n64 (n=64), warps of 64, 32 banks"
    says "load-sectors 8 sectors: full 8, zero 28"
    says "4 | y[i] = 2 * x[i]; load-requests=1 load-sectors=8"
    never_says n8
}

@test "clkit count takes any kernel's case, and has every measure that a lab may name" {
    count_sectors
    clkit 0 count 2 --from mine --case n8 --format json
    [ "$(jq -c '.cases[] | [.case, .warp, .right, .totals["load-bytes"]]' <<<"$output")" = \
        '["n8",32,true,32]' ]
    local measures
    measures=$(jq -r '.cases[0].totals | keys_unsorted | join(", ")' <<<"$output")
    edit "$DEVICE_LAB/lab.ini" 's/= load-sectors/= speed/'
    clkit 2 count 2 --from mine
    [[ $output == *"the measures are $measures" ]]
}

@test "clkit count takes one kernel, and a case's parameters as feedback writes them" {
    answer 10-reduction mine
    clkit 0 count 10 --from mine --kernel reduce_min --format json
    [ "$(jq -c '[.cases[].kernel] | unique' <<<"$output")" = '["reduce_min"]' ]
    clkit 0 count 10 --from mine --case 'N = 4096, local=128' --format json
    [ "$(jq -c '.cases[] | [.kernel, .right, .totals.groups]' <<<"$output")" = \
        '["reduce_sum",true,32]' ]
}

@test "clkit count names what is wrong with a kernel's name or with parameters" {
    local row
    for row in "n=64 locl=8|no parameter 'locl'. They have: n, local" "n=64|must also set 'local'" \
        "n=64 n=8|sets 'n' twice" "n=64 local|expects NAME=NUMBER" "n=64 local=0|from 1 to" \
        "n=99999999999999999999999 local=8|n must be a whole number" "n=-1 local=8|not '-1'" \
        "n=16000000 local=1000000|too large to count" "n=8 local=8 device=x|unknown device" \
        "n=64 local=2048|groups of 2048, and the device allows at most"; do
        clkit 2 count 10 --from "$ROOT/solutions/10-reduction" --case "${row%|*}"
        says "${row#*|}"
    done
    clkit 2 count 10 --kernel sum
    says "Its kernels are: reduce_sum, reduce_float"
    clkit 2 count 10 --kernel reduce_min --case local2
    says "reduce_min has no case 'local2'"
}

# The tiny lab's count becomes one of cost, which any kernel passes.
count_cost() {
    count_sectors
    edit "$DEVICE_LAB/lab.ini" 's/= load-sectors/= cost\nsolution = 5000\nbest = 4000/
        s/^full = 8/full = 9000000/; s/^zero = 28/zero = 9900000/'
}

@test "a check shows the cost beside the solution's, and list keeps the lowest of a right kernel" {
    local cost
    count_cost
    mkdir "$DEVICE_LAB/.starter"
    cp mine/kernel.cl "$DEVICE_LAB"
    clkit 1 check --all 2
    matches "Your cost, ([0-9]+), is [0-9.]+ times the solution's 5000, and .* best known, 4000."
    cost=${BASH_REMATCH[1]}
    edit "$DEVICE_LAB/kernel.cl" 's/y\[i\] = .*/;/'
    clkit 1 check --all 2
    clkit 0 list
    says "yours solution best known 2-on-device, sectors $cost 5000 4000"
}

@test "clkit count says what it cannot count" {
    use_tiny_course
    answer 2-on-device mine
    clkit 2 count 1
    says "has no kernels to count"
    clkit 2 count 2 --from mine
    says "name a kernel's case with --case"
    clkit 2 count 2 --from mine --case n3
    says "only a kernel's cases are counted"
    echo oops >>mine/kernel.cl
    clkit 2 count 2 --from mine --case n8
    says "kernel.cl does not compile"
}
