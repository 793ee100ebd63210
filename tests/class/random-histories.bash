# shellcheck shell=bash disable=SC2154 # Bats sets $status and $output
# Plays a random history on the graded folder "out", beside a model of what should count.
#
# An attempt is a number, which stands in a comment in its files. $RANDOM is never read in a
# subshell, where it would not follow the seed.

LAB=1-on-host
STUDENTS=(ana ben cho)
OTHER_SEED=7
# What an answer does first. Its score depends on nothing, on the lab, or on the seed.
KINDS=('' 'if (n == 10) return;' 'if (n == 11) return;' 'if (n == 3 && x[0] % 2) return;'
    'if (n == 3 && x[0] % 2 == 0) return;')

note() {
    HAPPENED[$1]=$((${HAPPENED[$1]:-0} + 1))
    echo "step $STEP: $*"
}

prepare_histories() {
    declare -gA HAPPENED=()
    CLKIT=$ROOT/build/clkit # the sanitizers must be loaded first, and stop.so would be
    use_tiny_course
    edit "$HOST_LAB/lab.ini" 's/^files = host.c/& kernel.cl/'
    cp -r "$CLKIT_COURSE" "$SCRATCH/first course"
    gcc -shared -fPIC -o "$SCRATCH/stop.so" "$BATS_TEST_DIRNAME/fixtures/stop_at_rename.c"
    for kind in "${!KINDS[@]}"; do
        host_that "$SCRATCH/kinds/$kind" "${KINDS[kind]}"
        echo '// nothing' >"$SCRATCH/kinds/$kind/kernel.cl"
    done
    printf 'Student,ID,Section,Lab 1 (7)\nPoints Possible,,,100\n' >"$SCRATCH/book.csv"
    printf 'S,%s,A,\n' "${STUDENTS[@]}" >>"$SCRATCH/book.csv"
}

# set_lab COURSE VERSION: as it was, or with a case of n = 11 that is visible or hidden.
set_lab() {
    cp "$SCRATCH/first course/labs/$LAB/lab.ini" "$1/labs/$LAB"
    rm -f "$1/solutions/$LAB/hidden.ini"
    case $2 in
    1) edit "$1/labs/$LAB/lab.ini" 's/n=10/n=11/' ;;
    2) printf '[hidden]\nformat = 1\n[task twice]\ncase h = n=11\n' >"$1/solutions/$LAB/hidden.ini" ;;
    esac
}

# clean_scores LAB_VERSION SEED: each kind's score, from one run in a new folder.
clean_scores() {
    local clean=$SCRATCH/clean-$1-$2
    if [ ! -e "$clean/scores" ]; then
        cp -r "$SCRATCH/first course" "$clean"
        set_lab "$clean" "$1"
        CLKIT_COURSE=$clean "$CLKIT" grade "$SCRATCH/kinds" --lab 1 --out "$clean/out" --seed "$2" \
            --no-reports >&2
        jq -r 'select(.status == "graded") | .score' "$clean"/out/students/*/$LAB.json | xargs >"$clean/scores"
    fi
    cat "$clean/scores"
}

# Sets $NEW. With "partial", the attempt has no kernel.cl.
new_attempt() {
    NEW=$((${#KIND_OF[@]} + 1))
    KIND_OF[NEW]=$((RANDOM % ${#KINDS[@]}))
    mkdir -p "attempts/$NEW"
    { cat "$SCRATCH/kinds/${KIND_OF[NEW]}/host.c" && echo "// attempt $NEW."; } >"attempts/$NEW/host.c"
    [ "${1:-}" = partial ] || echo "// attempt $NEW." >"attempts/$NEW/kernel.cl"
}

is_partial() { [ ! -e "attempts/$1/kernel.cl" ]; }
attempt_in_place() { sed -n 's|^// attempt \(.*\)\.$|\1|p' "out/students/$1/$LAB/host.c"; }

# pick WORD...: sets $PICKED.
pick() {
    shift $((RANDOM % $#))
    PICKED=$1
}

# offer STUDENT SOURCE: puts an attempt into the download, new or given before.
offer() {
    local student=$1 source=$2 completeness=whole file name
    if [ -n "${GIVEN[$student $source]:-}" ] && ((RANDOM % 3 == 0)); then
        # shellcheck disable=SC2086
        pick ${GIVEN[$student $source]}
        NEW=$PICKED
        note again "$student" "$NEW"
    else
        ((STEP == 0 || RANDOM % 5)) || { completeness=partial && note partial; }
        new_attempt $completeness
        GIVEN[$student $source]+=" $NEW"
        # Half are later than all before them, and no two are at the same second.
        [ "$source" = plain ] || TIME_OF[NEW]=$(((RANDOM % 2 ? 100 + STEP : RANDOM % 100) * 1000 + NEW))
    fi
    OFFERED[$student]=$NEW
    if [ "$source" = plain ]; then
        cp -r "attempts/$NEW" "download/$student"
    else
        name="Lab 1_${student}_attempt_$(date -u -d "@$((1772400000 + TIME_OF[NEW]))" +%F-%H-%M-%S)"
        for file in "attempts/$NEW"/*; do
            cp "$file" "download/${name}_${file##*/}"
        done
    fi
}

# Whether a student's offered attempt takes over: in a plain folder if the folder has changed, and
# on Blackboard if it is later than every other.
takes_over() {
    local attempt=${OFFERED[$1]}
    if [ -z "${TIME_OF[attempt]:-}" ]; then
        [ "$attempt" != "${LATEST[$1]:-}" ]
    else
        [ "${TIME_OF[attempt]}" -gt "${LAST_TIME[$1]:-0}" ]
    fi
}

model_takes() {
    local student=$1 attempt=${OFFERED[$1]} event=older
    [ -n "${KEPT[attempt]:-}" ] && event=again
    if takes_over "$student"; then
        LATEST[$student]=$attempt COUNTS[$student]=$attempt event=plain
        [ -z "${TIME_OF[attempt]:-}" ] || LAST_TIME[$student]=${TIME_OF[attempt]} event=newer
    fi
    KEPT[attempt]=$student
    note $event "$student" "$attempt"
}

# grade ARGUMENT...: one run in three is meant to be interrupted. Sets $STOPPED.
grade() {
    local stop=0 signal=$((RANDOM % 2 ? 2 : 9))
    ((STEP == 0 || RANDOM % 3)) || stop=$((1 + RANDOM % (1 + RANDOM % 40)))
    STOP_AT=$stop STOP_SIGNAL=$signal LD_PRELOAD=$SCRATCH/stop.so \
        run env --default-signal=INT "$CLKIT" grade "$@" --lab 1 --out out 3>&-
    echo "$LAB_VERSION $(cat out/seeds/$LAB)" >>graded-with
    STOPPED=$((stop > 0 && status == 128 + signal))
    if ((STOPPED)); then
        note stopped "by signal $signal at rename $stop"
    else
        [ "$status" -eq 0 ] || complain "grade failed"
    fi
}

# After an interruption each student has the attempt from before, or the offered one.
resume_or_move_on() {
    local student resume=$((RANDOM % 2))
    check_export unsure
    for student in "${!OFFERED[@]}"; do
        # Then the files cannot show whether it was read.
        [ "${OFFERED[$student]}" != "${COUNTS[$student]}" ] || resume=1
    done
    if ((resume)); then
        clkit 0 grade download --lab 1 --out out
        STOPPED=0
        return
    fi
    for student in "${!OFFERED[@]}"; do
        clkit 0 attempts out "$student" --lab 1
        [ "$(attempt_in_place "$student")" != "${OFFERED[$student]}" ] || model_takes "$student"
    done
    OFFERED=()
}

step_download() {
    local student
    rm -rf download && mkdir download
    pick plain blackboard
    local source=$PICKED
    pick "${STUDENTS[@]}"
    local surely=$PICKED
    for student in "${STUDENTS[@]}"; do
        if [ "$student" = "$surely" ] || ((STEP == 0 || RANDOM % 2)); then
            offer "$student" "$source"
        fi
    done
    if ((STEP == 0)); then grade download --seed 5; else grade download; fi
    ((!STOPPED)) || resume_or_move_on
    for student in "${!OFFERED[@]}"; do
        model_takes "$student"
    done
    OFFERED=() SETTLED=$((!STOPPED))
}

# The list comes first, as a mend that no command has seen is the instructor's to overwrite.
step_mend() {
    pick "${STUDENTS[@]}"
    clkit 0 attempts out "$PICKED" --lab 1
    new_attempt
    cp "attempts/$NEW"/* "out/students/$PICKED/$LAB"
    COUNTS[$PICKED]=$NEW KEPT[NEW]=$PICKED SETTLED=0
    note mend "$PICKED" "$NEW"
}

step_choice() {
    local attempt whole=() folder
    for attempt in "${!KEPT[@]}"; do
        is_partial "$attempt" || whole+=("$attempt")
    done
    pick "${whole[@]}"
    local student=${KEPT[PICKED]}
    clkit 0 attempts out "$student" --lab 1
    folder=$(dirname "$(grep -lF "// attempt $PICKED." "out/students/$student/$LAB".attempts/*/host.c)")
    clkit 0 attempts out "$student" --lab 1 --choose "${folder##*/}"
    COUNTS[$student]=$PICKED SETTLED=0
    note choice "$student" "$PICKED"
}

step_lab() {
    LAB_VERSION=$(((LAB_VERSION + 1 + RANDOM % 2) % 3)) SETTLED=0
    set_lab "$CLKIT_COURSE" $LAB_VERSION
    note lab $LAB_VERSION
}

step_seed() {
    grade --seed $((5 + OTHER_SEED - $(cat out/seeds/$LAB)))
    SETTLED=$((!STOPPED))
    note seed "$(cat out/seeds/$LAB)"
}

step_regrade() {
    grade
    SETTLED=$((!STOPPED))
    note regrade
}

check_nothing_is_lost() {
    local attempt folder student stored
    for student in "${STUDENTS[@]}"; do
        stored=$(for folder in "out/students/$student/$LAB"{,.attempts/*}/; do
            cat "$folder"{host.c,kernel.cl} 2>/dev/null | cksum
        done)
        for attempt in "${!KEPT[@]}"; do
            [ "${KEPT[attempt]}" != "$student" ] || grep -qx "$(cat "attempts/$attempt"/* | cksum)" <<<"$stored" ||
                complain "attempt $attempt of $student is lost"
        done
    done
}

# Once a run has ended, every score must be there. Until then export may refuse, or leave a cell empty.
check_export() {
    local student cell attempt wanted scores
    read -ra scores < <(clean_scores "$LAB_VERSION" "$(cat out/seeds/$LAB)" 2>/dev/null)
    [ "${#scores[@]}" -eq "${#KINDS[@]}" ]
    [ "${1:-}" != unsure ] || SETTLED=0
    run "$CLKIT" export out --to canvas --into "$SCRATCH/book.csv"
    case $status:$output in
    0:*) note exported ;;
    2:*'out of date'*) note refused ;;
    2:*'no grade could be filled in'*) ;;
    *) complain "export failed" ;;
    esac
    for student in "${STUDENTS[@]}"; do
        attempt=${COUNTS[$student]}
        cell=$(sed -n "s/^S,$student,.*,//p" <<<"$output")
        if [ "${1:-}" = unsure ] && [ "$(attempt_in_place "$student" 2>&1)" = "${OFFERED[$student]:-}" ]; then
            attempt=${OFFERED[$student]}
        fi
        wanted=${scores[KIND_OF[attempt]]}.00
        ! is_partial "$attempt" || wanted=
        # Even where the score would come out the same.
        [ -z "$cell" ] || grep -qx "$LAB_VERSION $(cat out/seeds/$LAB)" graded-with ||
            complain "$student has a score, though no run has had this lab and seed"
        [ "$cell" = "$wanted" ] || [ "$SETTLED:$cell" = 0: ] ||
            complain "$student should get '$wanted' for attempt $attempt, not '$cell'"
        ((!SETTLED)) || [ "$(attempt_in_place "$student")" = "$attempt" ] ||
            complain "attempt $attempt of $student should count"
    done
}

# play_history SEED STEPS
play_history() {
    echo "history $1"
    mkdir "$SCRATCH/history $1" && cd "$SCRATCH/history $1" || return
    declare -gA GIVEN=() OFFERED=() LATEST=() LAST_TIME=() COUNTS=()
    KIND_OF=() TIME_OF=() KEPT=() LAB_VERSION=0
    set_lab "$CLKIT_COURSE" 0
    RANDOM=$1
    # Dealt like cards, so that a short history has every kind of step. Each has a seed of its own,
    # so that it is the same however the one before it ended.
    local deck=() steps=(download) seeds=("$RANDOM") card
    while ((${#steps[@]} <= $2)); do
        ((${#deck[@]} > 0)) || deck=(download{,,,,} mend{,} choice lab seed regrade)
        card=$((RANDOM % ${#deck[@]}))
        steps+=("${deck[card]}") seeds+=("$RANDOM")
        deck=("${deck[@]:0:card}" "${deck[@]:card+1}")
    done
    for STEP in "${!steps[@]}"; do
        RANDOM=${seeds[STEP]}
        "step_${steps[STEP]}"
        check_nothing_is_lost
        check_export
    done
    STEP=0 step_regrade # which is never interrupted
    check_nothing_is_lost
    check_export
}
