#!/usr/bin/env bats
# A kernel that fails is replaced by its stand-in, so that each file answers for its own faults.

load ../helpers/grader

# A course with just the lab that `clkit new-lab` makes, whose host has 45 points.
use_new_lab() {
    export CLKIT_COURSE=$PWD
    mkdir labs
    clkit 0 new-lab 01-reverse
    answer 01-reverse mine
}

# grade LAB [OPTION...]: leaves the record in $record, and its root causes in $causes.
grade() {
    clkit 1 check "$@" --from mine --seed 7 --format json
    record=$output
    causes=$(jq -r '[.checks[].diagnoses[]? | select(.follows_from | not) | "\(.file):\(.id)"] |
        unique | join(" ")' <<<"$record")
}

passes() {
    local check
    for check; do
        jq -e --arg name "$check" '.checks[] | select(.name == $name) | .status == "pass"' \
            <<<"$record" >/dev/null || complain "expected $check to pass"
    done
}

blames() { [[ " $causes " == *" $1 "* ]] || complain "expected the cause $1, among: $causes"; }
spares() { [[ $causes != *"$1"* ]] || complain "did not expect $1, among: $causes"; }

@test "a right host keeps its points beside a kernel that is wrong, misnamed, misdeclared or broken" {
    use_new_lab
    for change in 's/n - 1 - i/i/' 's/void reverse/void turn/' 's/uint n)/uint n, uint m)/' 's/i < n)/i < n/'; do
        answer 01-reverse mine
        edit mine/kernel.cl "$change"
        grade 1
        says '"score": 45'
        says "host.c was judged with a stand-in in place of your reverse."
        spares host.c
    done
}

@test "the report has one line on the stand-in, and a task's case is replayed with it" {
    use_new_lab
    edit mine/kernel.cl 's/n - 1 - i/i/'
    clkit 0 check --all 1 --from mine --case n97-tight
    says "Note: host.c was judged with a stand-in in place of your reverse."
}

@test "a kernel that fails only in a task loses its own points, and not the host's" {
    use_new_lab
    edit mine/kernel.cl 's/i < n)/i < n \&\& i < 4096)/'
    grade 1
    says '"score": 45'
    [ "$causes" = kernel.cl:wrong-values ]
    says "which is right with a stand-in for reverse"

    answer 01-reverse mine
    edit mine/kernel.cl 's/i < n)/i < n + (n > 4096))/'
    grade 1
    passes kernel-outputs outputs host-safety
    blames kernel.cl:out-of-range-write
    spares host.c
}

@test "a stand-in finds a host's wrong flag and its short grid" {
    answer 04-grid-rounding mine read-only-y
    edit mine/kernel.cl 's/if (i < n)//'
    grade 04
    blames host.c:write-to-read-only
    says "The stand-in for saxpy writes y[0], but y was created with CL_MEM_READ_ONLY."

    answer 04-grid-rounding mine round-down
    edit mine/kernel.cl 's/if (i < n)//'
    grade 04
    blames host.c:grid-rounded-down
}

@test "a stand-in finds a short local array, a shared buffer, a short buffer and a forbidden group" {
    answer 10-reduction mine pass-in-place
    edit mine/host.c 's/local \* VALUE_BYTES, NULL/local, NULL/'
    rm mine/kernel.cl
    grade 10
    blames host.c:race-between-groups
    says "of scratch that the contract promises"

    answer 10-reduction mine
    edit mine/host.c 's/while (local & (local - 1))/while (0)/; s/(session, groups)/(session, 1)/'
    rm mine/kernel.cl
    grade 10
    blames host.c:contract-broken
    blames host.c:out-of-range-write
}

@test "a stand-in passes on which values are unset" {
    answer 16-cuda-port mine total-not-cleared
    rm mine/kernel.cl
    grade 16
    blames host.c:unset-value
    says "The stand-in for count_range reads total[0], before anything has set it."
}

@test "a stand-in's accesses show a missing dependency" {
    answer 02-vector-add mine two-queues
    rm mine/kernel.cl
    grade 02
    blames host.c:missing-dependency
}

@test "a host whose own kernel is lost with the file is not blamed" {
    use_new_lab
    edit mine/host.c 's/"reverse"/"my_own"/'
    edit mine/kernel.cl 's/i < n)/i < n/'
    grade 1
    [ "$causes" = kernel.cl:kernel-compile-error ]
}

@test "the audit fails a wrong stand-in, and a kernel's mistake that costs the host" {
    use_new_lab
    edit labs/01-reverse/reference.c 's/"in", n - 1 - i)/"in", i)/'
    clkit 1 audit 1 --only stand-ins
    says "FAIL stand-ins"
    clkit 1 audit 1 --only no-guard
    matches 'FAIL mistakes/no-guard .*host.c.* is right'
}
