#!/usr/bin/env bats
# A lab that was written from the manual alone: five editable files, and hundreds of launches.

load ../helpers/grader

@test "an iterative lab of several files passes its audit in a course of its own" {
    export CLKIT_COURSE=$SCRATCH/course
    cp -r "$ROOT/tests/course/jacobi" "$CLKIT_COURSE"
    clkit 0 audit 20
    says "ok solution 100"
    says "ok starter 0"
    says "ok alternatives/quarters 100"
    says "ok mistakes/leaked-grid"
    says "ok mistakes/rounded-down"
    says "ok mistakes/spare-rows"
}
