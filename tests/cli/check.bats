#!/usr/bin/env bats
# clkit check: what a student sees for right and wrong answers.

load ../helpers/grader

@test "the solution to lab 10 gets full marks and leaves no temporary folder" {
    cd "$ROOT"
    clkit 0 check --all 10 --from solutions/10-reduction
    says "Score: 100/100"
    never_says FAIL
    never_says Advice
    [ -z "$(ls -A "$TMPDIR")" ]
}

@test "a missing barrier loses points, and the race is named once with both lines" {
    answer 10-reduction mine
    edit mine/kernel.cl '0,/barrier(CLK_LOCAL_MEM_FENCE);/{//d}'
    clkit 1 check --all reduction --from mine
    says "$(line_of mine/kernel.cl 'scratch[lid] = i < n') | scratch[lid] = i < n"
    says "$(line_of mine/kernel.cl 'scratch[lid] += ') | scratch[lid] += scratch[lid + stride];"
    [ "$(grep -cE 'kernel.cl:[0-9]+:[0-9]+: race-' <<<"$output")" -eq 1 ]
    says ": race-in-group"
    matches 'Score: [0-9]{1,2}/100'
}

@test "indexing by local id is told that only the first group's cells were written" {
    answer 03-work-item-ids mine indexed-by-local-id
    clkit 1 check --all 03-work-item-ids --from mine
    says "Only the first 128 of 2048 cells"
}

@test "a wrong output shows expected beside actual, and its replay command shows the same" {
    use_tiny_course
    host_that "it's mine" ''
    edit "it's mine/host.c" 's/2 \* x\[i\]/& + (i == 7)/'
    clkit 1 check --all 1 --from "it's mine"
    says "expected actual y[7]"
    row=$(grep '^ *y\[7\]  ' <<<"$output")
    read -r _ expected actual <<<"$row"
    [ "$actual" -eq $((expected + 1)) ]

    replay=$(sed -n 's/^ *Replay: [^ ]*clkit //p' <<<"$output")
    eval "clkit 1 $replay"
    grep -qxF "$row" <<<"$output"
    says "Case n10 fails. One case gives no score."

    host_that "it's mine" ''
    eval "clkit 0 $replay"
    says "Case n10 passes."
}

@test "the JSON record has the documented keys, and a kernel earns its points with no host.c" {
    use_tiny_course
    answer 2-on-device mine
    rm mine/host.c
    edit mine/kernel.cl 's/y\[i\] = .*/& if (i == 0) y[get_global_size(0)] = 0;/'
    clkit 1 check 2 --from mine --seed 7 --format json
    says '{ "format": 1, "lab": "2-on-device", "seed": 7, "score": 35, "max_score": 100,'
    says '"checks": [ { "name": "outputs", "status": "fail", "score": 0, "max_score": 20,'
    says '{ "name": "kernel-outputs", "status": "pass", "score": 35, "max_score": 35,'
    says '"diagnoses": [ { "id": "out-of-range-write", "message": "'
    says '"file": "kernel.cl", "line": 4,'
    says '"id": "missing-file", "message": "The submission has no host.c."'
}

@test "colour goes to a terminal, but not with NO_COLOR or into a pipe" {
    use_tiny_course
    host_that mine ''
    export CLKIT TERM=xterm
    # shellcheck disable=SC2016 # script's shell expands it
    command='"$CLKIT" check 1 --from mine'
    output=$(script -qec "$command" /dev/null </dev/null)
    says $'\e[32mPASS'
    output=$(NO_COLOR=1 script -qec "$command" /dev/null </dev/null)
    says "PASS outputs"
    never_says $'\e'
    clkit 0 check --all 1 --from mine
    never_says $'\e'
}

@test "an answer worked out on the host earns nothing for the program" {
    use_tiny_course
    answer 2-on-device mine
    edit mine/host.c 's/clReleaseProgram.*/& while (n--) y[n] = 2 * x[n];/'
    clkit 1 check --all 2 --from mine
    says answer-from-host
    says "Score: 50/100"
}

@test "warnings are advice, and files saved on Windows grade like any others" {
    use_tiny_course
    answer 2-on-device mine
    edit mine/host.c 's/clReleaseProgram.*/& int idle;/; s/$/\r/; 1s/^/\xef\xbb\xbf/'
    edit mine/kernel.cl 's/y\[i\] = .*/& int spare;/; s/$/\r/'
    iconv -f UTF-8 -t UTF-16 mine/kernel.cl >mine/Kernel.CL
    rm mine/kernel.cl
    edit "$DEVICE_LAB/lab.ini" 's/$/\r/; 1s/^/\xef\xbb\xbf/'
    clkit 0 check --all 2 --from mine
    says "costs no points"
    matches "host.c:15:[0-9]+: unused variable .{1,3}idle"
    matches "Kernel.CL:4:[0-9]+: unused variable 'spare'"
    says "Score: 100/100"
}

@test "in a lab's folder, check needs no arguments" {
    use_tiny_course
    host_that "$HOST_LAB" ''
    cd "$HOST_LAB"
    clkit 0 check --all
    says "1-on-host: On the host"
}

@test "the course is found although building a lab has made build/labs" {
    use_tiny_course
    build=$CLKIT_COURSE/build
    mkdir -p "$build/labs" "$CLKIT_COURSE/harness"
    cp "$CLKIT" "$build/clkit"
    ln -s "$ROOT/build/probes" "$build/probes"
    cp "$ROOT/harness/lab.mk" "$CLKIT_COURSE/harness"
    unset CLKIT_COURSE
    CLKIT=$build/clkit clkit 2 check 77
    says "The labs are: 1-on-host"
}

build_second_platform() { cc -shared -fPIC "$BATS_TEST_DIRNAME/fixtures/second_platform.c" -o "$1"; }

@test "PoCL is chosen beside another platform, and --device picks the other" {
    use_tiny_course
    host_that mine ''
    export OCL_ICD_VENDORS=$SCRATCH/vendors
    mkdir -m 755 "$OCL_ICD_VENDORS"
    build_second_platform "$OCL_ICD_VENDORS/second.so"
    echo "$OCL_ICD_VENDORS/second.so" >"$OCL_ICD_VENDORS/a-second.icd"
    cp /etc/OpenCL/vendors/pocl*.icd "$OCL_ICD_VENDORS"
    clkit 0 check 1 --from mine --format json
    matches '"device": "[^"]*Portable Computing Language'
    clkit 0 check 1 --from mine --format json --device slide
    matches '"device": "Slide rule'
    clkit 2 check 1 --from mine --device abacus
    says abacus
}

@test "a driver outside the system's folders runs once its folder is named" {
    use_tiny_course
    host_that mine ''
    mkdir -m 755 "$SCRATCH/vendors" "$SCRATCH/driver"
    build_second_platform "$SCRATCH/driver/own.so"
    echo "$SCRATCH/driver/own.so" >"$SCRATCH/vendors/own.icd"
    OCL_ICD_VENDORS=$SCRATCH/vendors CLKIT_DRIVER_FOLDER=$SCRATCH/driver \
        clkit 0 check 1 --from mine --format json --device slide
    matches '"device": "Slide rule'
    OCL_ICD_VENDORS=$SCRATCH/driver clkit 3 check --all 1 --from mine --device slide
    says CLKIT_DRIVER_FOLDER
}

@test "a wrong call exits with 2 and names the mistake" {
    use_tiny_course
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086 # several words
        clkit 2 $arguments </dev/null
        says "$message"
    done <<'END'
|Usage: clkit COMMAND
chekc|there is no command 'chekc'
check 77|there is no lab '77'. The labs are: 1-on-host 2-on-device
check 1 2|'2' is one argument too many
check 1 --colour|has no option --colour
check 1 -x|has no option -x
check 1 --seed|--seed needs a value
check 1 --from=|--from needs a value
check 1 --seed -1|--seed takes a whole number
check 1 --seed 9007199254740992|--seed takes a whole number
check 1 --format yaml|not 'yaml'
check 1 --from nowhere|cannot open the folder nowhere
check 1 --case n4|Its cases are: n3, n10
explain nothing|there is no diagnosis, measure or error code 'nothing'
END
}
