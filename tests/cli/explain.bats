#!/usr/bin/env bats
# clkit explain: diagnoses, measures and OpenCL's error codes.

load ../helpers/grader

@test "an error code goes by its number or its name, however it is typed" {
    use_tiny_course
    for word in -54 54 −54 CL_INVALID_WORK_GROUP_SIZE cl_invalid_work_group_size invalid-work-group-size; do
        clkit 0 explain "$word"
        says "CL_INVALID_WORK_GROUP_SIZE (-54) Usual cause: The local size does not divide"
    done
    clkit 0 explain -5
    says "CL_OUT_OF_RESOURCES (-5)"
    clkit 0 explain -- -1001
    says CL_PLATFORM_NOT_FOUND_KHR
    clkit 2 explain -29
    says "there is no diagnosis, measure or error code '-29'"
    clkit 2 explain -5 -54
    says "'-54' is one argument too many"
}

@test "every measure is explained, beside a diagnosis of the same name" {
    use_tiny_course
    clkit 0 explain
    listed=$(sed -n '/^Measures/,/^Error/s/^  //p' <<<"$output" | sort)
    counted=$({ echo cost && sed -n '/define KERNEL_LIMITS/,/define DEFINE_MEASURE/s/^ *X([A-Z_]*, "\([a-z-]*\)".*/\1/p' \
        "$ROOT/grader/base/event.h"; } | sort)
    [ "$listed" = "$counted" ]
    clkit 0 explain Time-Latency
    says "time-latency (a measure) The time that warps wait for memory"
    clkit 0 explain bank-conflicts
    matches "^bank-conflicts .* Why: .* Try: .* bank-conflicts \(a measure\)"
}

@test "a name that is nearly right gets suggestions, and nonsense gets none" {
    use_tiny_course
    clkit 2 explain race-in-gruop
    says "come close: race-in-group"
    clkit 2 explain CL_INVALID_WORKGROUP_SIZE
    says "come close: CL_INVALID_WORK_GROUP_SIZE"
    clkit 2 explain latency
    matches "come close: .*time-latency"
    for word in zzqqzzqq '' "$(printf 'x%.0s' {1..500})"; do
        clkit 2 explain "$word"
        never_says "come close"
    done
}
