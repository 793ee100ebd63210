#!/usr/bin/env bats
# A right kernel that is very slow loses the points of its counts, and no others.

load ../helpers/grader

# slow LAB MISTAKE SCORE
slow() {
    answer "$1" slow "$2"
    clkit 1 check --all "$1" --from slow --seed 1
    says "Score: $3/100"
    says serial-work
    never_says ": hang"
    never_says kernel-hang
}

@test "a stencil whose work-items take turns keeps its points for being right" {
    slow 08-local-memory takes-turns 88
}

@test "a sum whose work-items take turns keeps its points for being right" {
    slow 10-reduction takes-turns 86
}

@test "a histogram with a pass for each bin keeps its points for being right" {
    slow 11-histogram a-pass-for-each-bin 77
}
