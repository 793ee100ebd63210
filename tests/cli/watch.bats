#!/usr/bin/env bats
# clkit watch, in a real terminal of 80 by 24 and without one.

load ../helpers/grader
load ../helpers/student-course

terminal() { tmux -S "$SCRATCH/tmux" -f /dev/null "$@"; }
screen() { terminal capture-pane -p "$@"; }
press() { terminal send-keys "$@"; }
type_line() { press -l "$1" && press Enter; }

teardown() {
    [ ! -S "$SCRATCH/tmux" ] || terminal kill-server
    [ -z "${WATCH:-}" ] || kill "$WATCH"
    cd / && rm -rf "$SCRATCH"
}

eventually() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.05
    done
    printf 'never true: %s\n%s\n' "$*" "$output" >&2
    return 1
}

is_shown() { output=$(screen) && [[ $output == *"$1"* ]]; }
shows() { eventually is_shown "$1"; }
is_logged() { output=$(cat log) && [[ $output == *"$1"* ]]; }
has_tidied() { [ -z "$(find "$TMPDIR" -maxdepth 1 -name "clkit-*")" ]; }

# dash, since bash would itself repair a terminal that was left in a mess.
open_terminal() {
    use_student_course
    export CLKIT
    terminal new-session -d -x 80 -y 24 "env PS1='ready> ' dash -i" 3>&-
    shows "ready>"
    type_line "stty -g >before"
}

# shellcheck disable=SC2016 # for the terminal's shell
start_watch() {
    type_line "clear; ${1:-} "'sh -c '\''echo $$ >pid; exec "$CLKIT" watch'\'
    shows "Save host.c"
}

has_own_page() { [ "$(terminal display -p '#{alternate_on}#{cursor_flag}')" = "$1" ]; }

terminal_is_restored() {
    eventually has_own_page 01
    rm -f after
    type_line "stty -g >after"
    eventually test -s after
    cmp before after
}

@test "hint, list, next, a save by rename, and quit" {
    open_terminal
    start_watch
    says "1-on-host: On the host 0/100"
    [[ $(screen -e) == *$'\e[31m'* ]]
    press n
    shows "Not yet: the check outputs does not pass."
    press h
    shows "Hint 1 of 2"
    press h
    shows "Hint 2 of 2"
    press l
    shows "Total: 0 of 2 labs done"
    press f
    shows "FAIL"
    solve draft
    mv draft/host.c "$HOST_LAB/host.c"
    shows "This lab is done"
    press n
    shows "2-again: Once more   0/100"
    solve "$NEXT_LAB"
    shows "This lab is done"
    press n
    shows "Every lab is done"
    press q
    terminal_is_restored
    clkit 0 list
    says "2 of 2 labs done"
}

@test "a long report starts at its cause and scrolls, and NO_COLOR holds" {
    open_terminal
    edit "$HOST_LAB/lab.ini" 's/^points = 70/points = 40/; /^needs/d'
    for n in $(seq 30); do
        printf '[check more-%s]\nkind = program-output\ntask = twice\npoints = 1\n' "$n"
    done >>"$HOST_LAB/lab.ini"
    host_that "$HOST_LAB" 'if (n == 10) { char *gone = malloc(1); free(gone); y[0] = *gone; }'
    start_watch "cd '$CLKIT_COURSE'; NO_COLOR=1"
    says " labs/1-on-host/host.c:7: host-use-after-free"
    says "q quit"
    [[ $(screen -e) != *$'\e'* ]]
    press Down Down Down Down
    eventually eval '! is_shown "host.c:7:"'
    press f
    shows "host.c:7: host-use-after-free"
}

@test "Ctrl-Z, Ctrl-C and SIGTERM give the terminal back" {
    open_terminal
    start_watch
    press C-z
    terminal_is_restored
    type_line fg
    shows "q quit"
    press l
    shows "Total:"
    press C-c
    terminal_is_restored
    start_watch
    kill -TERM "$(cat pid)"
    terminal_is_restored
    eventually has_tidied
}

@test "without a terminal it prints lines, and a save replaces a check that is under way" {
    use_student_course
    edit "$HOST_LAB/lab.ini" 's/cpu-seconds = 2/cpu-seconds = 60/'
    host_that "$HOST_LAB" 'for (;;) {}'
    "$CLKIT" watch 1 </dev/null >log 2>&1 3>&- &
    WATCH=$!
    eventually is_logged "Checking 1-on-host"
    for _ in 1 2 3 4 5; do solve "$HOST_LAB"; done
    eventually is_logged "This lab is done"
    says "Score: 100/100"
    never_says "FAIL"
    never_says $'\e'
    rm "$HOST_LAB/host.c"
    eventually is_logged "missing-file"
}

@test "a kernel's diagnosis comes while the rest of the check is still under way" {
    use_tiny_course
    answer 2-on-device "$DEVICE_LAB"
    edit "$DEVICE_LAB/lab.ini" 's/^format = 1/&\ncpu-seconds = 600/'
    edit "$DEVICE_LAB/kernel.cl" 's/y\[i\]/y[i + 1]/'
    edit "$DEVICE_LAB/host.c" 's/^{/{ for (;;) {}/'
    "$CLKIT" watch 2 </dev/null >log 2>&1 3>&- &
    WATCH=$!
    eventually is_logged "out-of-range-write"
    says "Found so far"
    never_says "Score:"
}

@test "saving an own header checks again, also in a new folder" {
    use_student_course
    host_that "$HOST_LAB" 'y += STEP;'
    edit "$HOST_LAB/host.c" '4a #include "util/mine.h"'
    "$CLKIT" watch 1 </dev/null >log 2>&1 3>&- &
    WATCH=$!
    eventually is_logged "host-compile-error"
    mkdir "$HOST_LAB/util"
    echo '#error first' >"$HOST_LAB/util/mine.h"
    eventually is_logged "util/mine.h:1"
    echo '#define STEP 0' >"$HOST_LAB/util/mine.h"
    eventually is_logged "This lab is done"
}

# ---- A lab of puzzles ----

open_puzzles() {
    open_terminal
    clkit 0 new-lab 00-puzzles --kernels-alone
    PUZZLES=$CLKIT_COURSE/labs/00-puzzles/kernel.cl
    printf '#!/bin/sh\necho "$@" >>opened\n' >browser
    chmod +x browser
    type_line "clear; BROWSER='no-such-browser:./browser --page %s' \"\$CLKIT\" watch"
    shows "Save labs/00-puzzles/kernel.cl"
}

# write_puzzles BODY BODY: of the kernels reverse and flip.
write_puzzles() {
    printf '%s\n' 'kernel void reverse(global const int *in, global int *out, uint n)' '{' \
        '    const size_t i = get_global_id(0);' "    $1" '}' \
        'kernel void flip(global const int *in, global int *out, uint width, uint height)' '{' \
        '    const size_t x = get_global_id(0), y = get_global_id(1);' "    $2" '}' >"$PUZZLES"
}

@test "puzzles come one at a time, with grids, whatever state the later ones are in" {
    open_puzzles
    says "Puzzle 1 of 2, reverse: Fill out with the n elements"
    says "Case n6: 8 work-items in groups of 4, n = 6."
    matches 'actual out( \.){6}'
    never_says flip

    write_puzzles 'if (i < n) out[i] = i == 1 ? 99 : in[n - 1 - i];' 'if (x { out['
    shows "99*"
    matches 'actual out [0-9]+ 99\*( [0-9]+){4} '
    never_says "does not compile"
    press h
    shows "the check reverse fails"

    write_puzzles 'if (i < n) out[i] = in[n - 1 - i];' 'if (x { out['
    shows "Solved: reverse."
    says "Puzzle 2 of 2, flip"
    says "does not compile"
    [[ ${output//$'\n'/} == *kernel.cl:9:11:* ]] # the screen may wrap a long path
    shows "50/100"
    press n
    shows "Not yet: the puzzle flip is not solved."

    write_puzzles 'if (i < n) out[i] = in[n - 1 - i];' 'out[y * width + x] = in[y * width + x];'
    shows "actual out"
    says "expected out actual out"
    write_puzzles 'if (i < n) out[i] = in[n - 1 - i];' \
        'out[y * width + x] = in[(height - 1 - y) * width + x];'
    shows "This lab is done"
    press n
    shows "Save host.c"
    press t
    shows "This lab has no kernel to trace."
}

@test "the key t opens the trace of the case on the page, or says why there is none" {
    open_puzzles
    press t
    shows "If no browser opens"
    eventually test -s opened
    [ "$(cat opened)" = "--page $CLKIT_COURSE/build/traces/00-puzzles.html" ]
    grep -q '"n6"' "$CLKIT_COURSE/build/traces/00-puzzles.html"

    write_puzzles 'out[i] = nothing;' ''
    shows "does not compile"
    press t
    shows "There is no trace"
    says "undeclared identifier 'nothing'"
    [ "$(wc -l <opened)" -eq 1 ]
}
