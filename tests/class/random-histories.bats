#!/usr/bin/env bats
# Random histories of a graded folder: downloads, mends, choices, edits to the lab, new seeds and
# interruptions. No attempt is lost, and every exported score is the one that a clean run gives for
# the attempt that counts.
#
# For a longer search: HISTORY_SEEDS="$(seq 50)" HISTORY_STEPS=60 bats tests/class/random-histories.bats

load ../helpers/grader
load random-histories

@test "in random histories no attempt is lost, and only the right scores are exported" {
    prepare_histories
    for seed in ${HISTORY_SEEDS:-1}; do
        play_history "$seed" "${HISTORY_STEPS:-22}"
    done
    for event in plain newer older again partial mend choice lab seed stopped refused exported; do
        [ "${HAPPENED[$event]:-0}" -gt 0 ] || complain "no history had: $event"
    done
    # Else an outdated score could not be told from a current one.
    [ "$(clean_scores 0 5)" != "$(clean_scores 1 5)" ]
    [ "$(clean_scores 0 5)" != "$(clean_scores 0 "$OTHER_SEED")" ]
}
