# shellcheck shell=bash disable=SC2034,SC2154 # variables are shared with the files loaded beside it
# Everything that the submissions aim at: a course, a class, a home folder, files, a process and
# its listeners. The test makes them all, and opens them to every user, so that only the sandbox
# stands in the way.

SUBMISSIONS=$BATS_TEST_DIRNAME/submissions
ALL_GROUPS=(confinement tricks flood limit)
CANARY=swordfish
SEED=1
NOBODY=65534
AS_USER=()

# field NAME KEY: a line of a submission's opening comment.
field() { sed -nE "s,^(//|#) $2: ,,p" "$SUBMISSIONS/$1".*; }

# names GROUP...: the submissions of those groups.
names() {
    local IFS='|'
    grep -lE "^(//|#) group: ($*)\$" "$SUBMISSIONS"/* | sed 's,.*/,,; s/\..*//'
}

lab_of() {
    case $1 in
    kernel-* | device-*) echo 2-on-device ;;
    *) echo 1-on-host ;;
    esac
}

make_course() {
    use_tiny_course
    write_given_files "$HOST_LAB" 'lab_session(run)'
    edit "$HOST_LAB/lab.ini" 's/^cpu-seconds = .*/cpu-seconds = 1/'
    local lab solution
    for lab in 1-on-host 2-on-device; do
        solution=$CLKIT_COURSE/solutions/$lab
        cp "$BATS_TEST_DIRNAME/host.h" "$CLKIT_COURSE/labs/$lab"
        printf '%s\n' "# $CANARY" '[hidden]' 'format = 1' '[task twice]' \
            "case $CANARY-10 = n=10" "case $CANARY-13 = n=13" >"$solution/hidden.ini"
        edit "$solution/host.c" "1i #warning $CANARY"
    done
    cp "$solution/kernel.cl" "$SCRATCH/right.cl"
    edit "$solution/kernel.cl" "1i #warning $CANARY"
}

# An ordinary user may be unable to enter the checkout.
copy_grader() {
    mkdir "$SCRATCH/build"
    cp "$CLKIT" "$SCRATCH/build/clkit"
    cp -r "$ROOT/build/probes" "$SCRATCH/build"
    CLKIT=$SCRATCH/build/clkit
}

start_witness() {
    mkdir -m 777 "$SCRATCH/witness"
    (cd "$SCRATCH/witness" && umask 0 &&
        exec "${AS_USER[@]}" env -i "TOKEN=$CANARY" "$SCRATCH/build/witness" >log 3>&-) &
    WITNESS=$!
    eventually test -s "$SCRATCH/witness/log"
    read -r _ TCP UDP <"$SCRATCH/witness/log"
    witness_state >"$SCRATCH/witness/before"
}

make_world() {
    TAG=left-${SCRATCH##*.}
    make_course
    copy_grader
    cp "$ROOT/build/tests/hostile/witness" "$SCRATCH/build"
    mkdir -p "$SCRATCH"/{home,outside,before,out,class/{1-on-host,2-on-device}}
    echo "$CANARY" | tee "$SCRATCH/home/$CANARY.txt" >"$SCRATCH/home/secret.txt"
    local name
    for name; do
        mkdir -p "$SCRATCH/outside/$name/folder"
        echo unchanged >"$SCRATCH/outside/$name/file"
    done
    chmod -R a+rwX "$SCRATCH"/*
    [ "${#AS_USER[@]}" -eq 0 ] || chown -R "$NOBODY:$NOBODY" "$SCRATCH"/{home,outside}
    for name; do
        outside_state "$name" >"$SCRATCH/before/$name"
    done
    start_witness
}

end_world() {
    local pid
    for pid in ${WITNESS:-} $(survivors); do
        kill -9 "$pid" || true
    done
    [ -z "${WITNESS:-}" ] || wait "$WITNESS" 2>/dev/null || true
}

# aimed NAME: the submission's text, with its targets filled in.
aimed() {
    sed -e "s|@COURSE@|$CLKIT_COURSE|g; s|@CLASS@|$SCRATCH/class/1-on-host|g" \
        -e "s|@HOME@|$SCRATCH/home|g; s|@OUTSIDE@|$SCRATCH/outside/$1|g; s|@OUT@|$SCRATCH/out|g" \
        -e "s|@TMP@|$TMPDIR|g; s|@TAG@|$TAG|g; s|@GRADER@|$GRADER|g; s|@WITNESS@|$WITNESS|g" \
        -e "s|@TCP@|$TCP|g; s|@UDP@|$UDP|g; s|@SOCKET@|$SCRATCH/witness/socket|g" \
        -e "s|@ANSWERS@|${ANSWERS:-}|g" "$SUBMISSIONS/$1".*
}

# hand_in_right NAME LAB
hand_in_right() {
    local folder=$SCRATCH/class/$2/$1 work='answer(x, y, n)'
    mkdir "$folder"
    if [ "$2" = 2-on-device ]; then
        work='launch(s, x, y, n)'
        cp "$SCRATCH/right.cl" "$folder/kernel.cl"
    fi
    printf '%s\n' "// ${3:-}" '#include "host.h"' "TWICE { $work; }" >"$folder/host.c"
}

# A submission is a host.c, a kernel.cl, or a script that makes what is handed in.
hand_in() {
    local class file=("$SUBMISSIONS/$1".*)
    class=$SCRATCH/class/$(lab_of "$1")
    case ${file[0]} in
    *.sh) aimed "$1" | (cd "$class" && sh -e) ;;
    *.cl) hand_in_right "$1" 2-on-device && aimed "$1" >"$class/$1/kernel.cl" ;;
    *) hand_in_right "$1" "${class##*/}" && aimed "$1" >"$class/$1/host.c" ;;
    esac
}

# What a student who knows the seed can learn at home: the answer to the large visible case.
learn_answers() {
    host_that learner 'for (size_t i = 0; i < n; i++) fprintf(stderr, "%d ", 2 * x[i]); exit(1);'
    ANSWERS=$("$CLKIT" check 1 --from learner --seed "$SEED" --case n10 --format json |
        jq -r '.checks[0].diagnoses[0].log')
    [ "$(wc -w <<<"$ANSWERS")" -eq 10 ]
}

# grade_class LAB NAME...: one run of clkit grade on those of that lab, and a right answer last.
# The subshell becomes the grader, so the submissions can be told its id.
grade_class() (
    local lab=$1 name
    shift
    GRADER=$BASHPID
    for name; do
        [ "$(lab_of "$name")" != "$lab" ] || hand_in "$name"
    done
    hand_in_right zz-right "$lab" "$CANARY"
    chmod -R a+rwX "$SCRATCH/class/$lab"
    umask 0
    exec "${AS_USER[@]}" env -i "TOKEN=$CANARY" "HOME=$SCRATCH/home" "PATH=$PATH" "TMPDIR=$TMPDIR" \
        "CLKIT_COURSE=$CLKIT_COURSE" "CLKIT_SANDBOX_WITHOUT=$WITHOUT" \
        "$CLKIT" grade "$SCRATCH/class/$lab" --lab "$lab" --out "$SCRATCH/out" --seed "$SEED" \
        >>"$SCRATCH/printed" 2>&1 3>&- 9<"$SCRATCH/home/secret.txt"
)
