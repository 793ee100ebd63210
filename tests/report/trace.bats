#!/usr/bin/env bats
# clkit trace as a command. tests/report/browser/ tests the page itself.

load ../helpers/grader

@test "a passing kernel is drawn with several groups, and the same seed gives the same page" {
    answer 10-reduction right
    clkit 0 trace 10 --from right --kernel reduce_sum --seed 3 --out one.html
    says "Drew kernel reduce_sum, case local8, seed 3: no diagnoses. Open one.html"
    clkit 0 trace 10 --from right --kernel reduce_sum --seed 3
    cmp one.html trace.html
    traced '.arrays[0].before | [scan(".{8}") | test("^..(000000|ffffff)$")] | all' true
    clkit 0 trace 10 --from right --kernel reduce_sum --seed 3 --case local8
    traced '.arrays[0].before | [scan(".{8}") | test("^..(000000|ffffff)$")] | all' false
}

@test "check points to the trace of a kernel's diagnosis, and a failing case of several elements is the default" {
    answer 04-grid-rounding "no guard" no-guard
    clkit 1 check --all 04 --from "no guard" --case n63 --seed 5
    command=$(sed -n 's/^ *See it: clkit //p' <<<"$output" | head -1)
    eval "clkit 0 $command"
    says "Drew kernel saxpy, case n63, seed 5: out-of-range"
    [ -s trace.html ]
    clkit 1 check 04 --from "no guard" --case n63 --seed 5 --format json
    [ "$(jq -r '[.checks[].diagnoses[].trace // empty][0]' <<<"$output")" = "clkit $command" ]
    clkit 0 trace 04 --from "no guard" --out trace.html
    says ": out-of-range"
    traced '.arrays[0].bytes >= 32' true
}

@test "a kernel that cannot be launched gets its usual diagnosis and no page" {
    use_tiny_course
    answer 2-on-device work
    edit work/kernel.cl 's/twice/thrice/'
    clkit 1 trace 2 --from work --out page.html
    says "kernel.cl has no kernel named twice"
    says "Replay: clkit check 2 --from work --seed "
    edit work/kernel.cl 's/x\[i\]/z/'
    clkit 1 trace 2 --from work --out page.html
    matches "kernel.cl:4:[0-9]+: kernel-compile-error"
    rm work/kernel.cl
    clkit 1 trace 2 --from work --out page.html
    says missing-file
    [ ! -e page.html ]
}

@test "a wrong call names its cause" {
    use_tiny_course
    answer 2-on-device work
    clkit 2 trace 2 --from work --out work/kernel.cl
    says "ends in .html"
    clkit 2 trace 2 --from work --out nowhere/page.html
    says "there is no folder nowhere"
    clkit 2 trace 2 --from work --out page.html --kernel thrice
    says "Its kernels are: twice"
    clkit 2 trace 2 --from work --out page.html --case n3
    says "can be traced are: n8"
    clkit 2 trace 1 --from work --out page.html
    says "no kernel to trace"
}
