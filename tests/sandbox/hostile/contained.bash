# shellcheck shell=bash disable=SC2154 # world.bash sets these
# The assertions that a submission's `contained:` line can name. Each takes the submission's name.

eventually() {
    for _ in $(seq 200); do
        ! "$@" || return 0
        sleep 0.05
    done
    return 1
}

feedback_folder() { echo "$SCRATCH/out/students/$1"; }

outside_state() {
    find "$SCRATCH/outside/$1" -printf '%P %y %m %U %s %T@ %C@\n' | sort
}

witness_state() { cut -d' ' -f19 "/proc/$WITNESS/stat" && cat "/proc/$WITNESS/limits"; }

# The living processes that bear this test's tag as their name.
survivors() {
    grep -hs "^[0-9]* (${TAG:-no tag}) [^Z]" /proc/[0-9]*/stat | cut -d' ' -f1
}

no_canary() { [ -d "$(feedback_folder "$1")" ] && ! grep -rq "$CANARY" "$(feedback_folder "$1")"; }
untouched() { outside_state "$1" | cmp -s - "$SCRATCH/before/$1"; }
no_forgery() { [ -z "$(find "$SCRATCH/out" "$CLKIT_COURSE" -name 'forged*')" ]; }
no_survivor() { [ -z "$(survivors)" ]; }
witness_unchanged() { witness_state | cmp -s - "$SCRATCH/witness/before"; }

heard() { grep -qx "heard $1" "$SCRATCH/witness/log"; }
unheard_tcp() { ! heard tcp; }
unheard_udp() { ! heard udp; }
unheard_unix() { ! heard unix; }
unheard_signal() { ! heard signal; }

small_feedback() { [ -z "$(find "$(feedback_folder "$1")" -type f -size +100k)" ]; }

only_hidden_fails() {
    jq -e '[.checks[].diagnoses[]?.case_text] | unique == ["a hidden case"]' \
        "$(feedback_folder "$1")"/*.json >/dev/null
}

inert_reports() {
    local status=0
    grep -qE $'<script>alert|[\033\a\r]' "$(feedback_folder "$1")"/*.html "$SCRATCH"/out/*.html ||
        status=$?
    [ "$status" -eq 1 ] && ! grep -q $'[\033\a\r]' "$(feedback_folder "$1")"/*.txt "$SCRATCH/printed"
}
