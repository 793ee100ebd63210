# shellcheck shell=bash disable=SC2154 # bench.sh sets $work and the settings
# The part `watch`: the time from the save of a wrong kernel to its diagnosis, in a running
# `clkit watch`. Its keys are on descriptor 3 and its output on 4.

WATCH_IS_IDLE='^(Save .* to check again|This lab is done|The sandbox is weak|That did not work)'
WATCH_PATIENCE=120
watch_pid=

# The lab's patches that change only the kernel and name a diagnosis.
kernel_mistakes() {
    local patch
    for patch in "solutions/$1/mistakes"/*.patch; do
        [[ -z ${MISTAKE:-} || $patch == */"$MISTAKE.patch" ]] || continue
        if [ "$(awk '$1 == "+++" { print $2 }' "$patch")" = b/kernel.cl ] &&
            grep -q '^Diagnosis: ' "$patch"; then
            echo "$patch"
        fi
    done
}

# await PATTERN: reads the output up to a line that matches, which must come before the check ends.
await() {
    local line
    while IFS= read -r -t "$WATCH_PATIENCE" -u 4 line; do
        printf '%s\n' "$line" >>"$work/log"
        [[ ! $line =~ $1 ]] || return 0
        [[ ! $line =~ $WATCH_IS_IDLE ]] || break
    done
    fail "clkit watch printed no line that matches '$1'."
}

start_watch() {
    local course=$work/lab/course
    mkdir -p "$course/labs"
    cp -R "labs/$1" "$course/labs"
    write_submission "$1" "$work/lab/right"
    cp "$work/lab/right"/* "$course/labs/$1"
    mkfifo "$work/lab/keys" "$work/lab/output"
    CLKIT_COURSE=$course build/clkit watch "$1" <"$work/lab/keys" >"$work/lab/output" 2>&1 &
    watch_pid=$!
    exec 3>"$work/lab/keys" 4<"$work/lab/output"
    : >"$work/log"
    await "$WATCH_IS_IDLE"
    grep -qw 100/100 "$work/log" || fail "clkit watch did not give 100 to a right submission of $1."
}

stop_watch() {
    [ -n "$watch_pid" ] || return 0
    kill "$watch_pid" 2>/dev/null || true
    cat <&4 >/dev/null
    wait "$watch_pid" || true
    exec 3>&- 4<&-
    watch_pid=
}

# save_mistake LAB PATCH: prints the time to the diagnosis, and returns when the check has ended.
save_mistake() {
    local id shown kernel start
    id=$(awk '$1 == "Diagnosis:" { print $2; exit }' "$2")
    shown="(^|[^a-z-])$id([^a-z-]|\$)"
    # A puzzle's page comes all at once, with the first cause in the case that it draws.
    ! grep -q '^puzzle' "labs/$1/lab.ini" || shown='^Puzzle [0-9]+ of'
    write_submission "$1" "$work/lab/wrong" "$2"
    kernel=$(<"$work/lab/wrong/kernel.cl")
    : >"$work/log"
    start=${EPOCHREALTIME/./}
    printf '%s\n' "$kernel" >"$work/lab/course/labs/$1/kernel.cl"
    await "$shown"
    echo $((${EPOCHREALTIME/./} - start))
    await "$WATCH_IS_IDLE"
}

watch_memory() {
    save_mistake "$1" "$2" >/dev/null &
    sample_memory "$watch_pid" $!
    wait $!
}

# measure_watch LAB TARGET
measure_watch() {
    local patches patch round took script_mb clkit_mb
    mapfile -t patches < <(kernel_mistakes "$1")
    ((${#patches[@]} > 0)) || refuse "$1 has no kernel-only mistake${MISTAKE:+ named $MISTAKE}."
    begin_lab "$1"
    start_watch "$1"
    for ((round = 0; round < rounds; round++)); do
        patch=${patches[round % ${#patches[@]}]}
        sleep 1 # whatever watch does after a check must not slow the script
        time_script "$1" || fail "the script failed a right submission of $1."
        took=$(save_mistake "$1" "$patch")
        echo "$took" >>"$work/lab/clkit"
        printf '| %s | %s | %.2f s |\n' "$1" "$(basename "$patch" .patch)" "${took}e-6" \
            >>"$work/saves"
    done
    clkit_mb=$(watch_memory "$1" "${patches[0]}")
    stop_watch
    script_mb=$(script_memory "$1")
    print_row "$1" "$(median "$work/lab/script")" "$(median "$work/lab/clkit")" "$2" \
        "$script_mb" "$clkit_mb"
}

bench_watch() {
    local lab
    begin_table "From a save to the diagnosis, in clkit watch" \
        "Medians of $rounds. Each save changes kernel.cl alone, while watch is idle." \
        "The script's time is that of a whole run on a right submission."
    : >"$work/saves"
    for lab in $labs; do
        measure_watch "$lab" 0.25
    done
    printf '\n| Lab | Mistake saved | To its diagnosis |\n|---|---|--:|\n'
    cat "$work/saves"
}
