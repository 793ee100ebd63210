# shellcheck shell=bash disable=SC2154 # bench.sh sets $work and the settings
# The part `first`: the two things that a new student waits for, a save in the lab of puzzles and
# `clkit run` on a small kernel.

FIRST_TARGET=0.12

# The kernel is that of a right submission, so both sides compile the same text.
clkit_run() {
    build/clkit run "$work/lab/right/kernel.cl" --global 64 --local 16
}

bench_first() {
    local puzzles small round save
    puzzles=$(lab_names 00)
    small=$(lab_names 02)
    begin_table "A save in lab 00, and clkit run" "Medians of $rounds."
    measure_watch "$puzzles" "$FIRST_TARGET"
    save=$(median "$work/lab/clkit")
    begin_lab "$small"
    for ((round = 0; round < rounds; round++)); do
        time_script "$small" || fail "the script failed a right submission of $small."
        write_submission "$small" "$work/lab/right"
        timed "$work/lab/clkit" clkit_run || fail "clkit run found fault with a right kernel."
    done
    print_row "the same save, beside the script for $small" "$(median "$work/lab/script")" "$save" \
        "$FIRST_TARGET"
    print_row "clkit run on the kernel of $small" "$(median "$work/lab/script")" \
        "$(median "$work/lab/clkit")" "$FIRST_TARGET"
}
