#!/usr/bin/env bats
# The simulator, through the driver and the monitor; and the driver and the runner on PoCL.
# Each tests/simulator/mistakes/NAME.txt holds the verdicts on the kernels of NAME.cl.

load ../helpers/batch

setup_file() {
    local root="$BATS_TEST_DIRNAME/../.."
    export FIXTURES="$root/tests/simulator"
    # LD_PRELOAD splits at spaces, which the checkout's path may hold.
    PROBES=$(mktemp -d)
    export PROBES
    cp "$root"/build/probes/{driver,runner.o,monitor.so} "$PROBES"
    export POCL_DEVICES=basic POCL_WORK_GROUP_SPECIALIZATION=0 POCL_CACHE_DIR="$PROBES/cache"
    make_usual_case "$PROBES/usual"

    local flags=(-std=c11 -D_GNU_SOURCE -I"$root/common" -I"$root/grader")
    (cd "$PROBES" && cc "${flags[@]}" -c "$root"/common/*.c)
    cc "${flags[@]}" "$FIXTURES/host.c" "$PROBES"/ocl_*.o -lOpenCL -lm -o "$PROBES/host"
    cc "${flags[@]}" "$FIXTURES/lab.c" "$PROBES"/ocl_*.o "$PROBES/runner.o" -Wl,--wrap=main \
        -lOpenCL -ldl -lm -o "$PROBES/program"
}

teardown_file() {
    rm -rf "$PROBES"
}

setup() {
    cd "$(mktemp -d "$PROBES/test.XXXXXX")" || return
    mkdir modules
    export CLKIT_PREBUILT=$PWD/modules
}

check_mistakes() {
    plan_file "$FIXTURES/mistakes/$1.cl"
    CLKIT_STEP_LIMIT=0.02 launch
    verdicts | diff "$FIXTURES/mistakes/$1.txt" -
}

# judge SOURCE   prints the verdicts on its kernel k
judge() {
    printf '%s\n' "$1" >kernel.cl
    plan k
    launch
    verdicts
}

host() {
    CLKIT_EVENTS=events.jsonl CLKIT_SIMULATE=1 LD_PRELOAD="$PROBES/monitor.so" "$PROBES/host" "$@"
}

plan_tasks() {
    local task count=0
    for task; do
        mkdir $((++count))
        echo "$task $count"
    done >plan.txt
}

@test "accesses out of range are named by array and index" {
    check_mistakes bounds
}

@test "races are told apart by kind" {
    check_mistakes races
}

@test "divergent barriers and endless loops are found" {
    check_mistakes control
}

@test "unset values are traced to where they were read" {
    check_mistakes unset
}

@test "overflow, division by zero and wide operands of mul24 are named with their values" {
    check_mistakes arithmetic
}

# plan_locks FILE [LINE]   4 groups of 2 warps
plan_locks() {
    local name
    plan_file "$1"
    while read -r name _; do
        save_array "$name/in/state.npy" '<i4' 8, 0 0 0 0 0 0 0 0
        printf '%s\n' 'global 256' 'local 64' 'inout state' 'output out int 256' "${2:-}" \
            >"$name/launch.txt"
    done <plan.txt
}

@test "a lock that hangs a warp, and locks and flags that order nothing, are found" {
    plan_locks "$FIXTURES/mistakes/locks.cl"
    CLKIT_STEP_LIMIT=0.02 launch
    verdicts | diff "$FIXTURES/mistakes/locks.txt" -
}

@test "right locks and flags are no race, in either order" {
    for order in '' backwards; do
        plan_locks "$FIXTURES/locks.cl" "$order"
        launch
        diff /dev/null <(verdicts)
        results=$(while read -r name _; do
            values "$name/out/state.npy" 32 | cut -d' ' -f2
        done <plan.txt | xargs)
        [ "$results" = "4 256 512 42 10 256" ]
    done
}

@test "right kernels get no finding, and the same outputs as on PoCL" {
    plan_file "$FIXTURES"/right/*.cl
    launch
    diff /dev/null <(verdicts)

    # These kernels fill their whole output.
    mkdir pocl && cd pocl
    plan_file "$FIXTURES/right/arithmetic.cl"
    mapfile -t names < <(cut -d' ' -f1 plan.txt)
    cat "$FIXTURES/right/language.cl" >>kernel.cl
    plan "${names[@]}" structs_and_tables integers scalar_limits swizzles floats switches_and_unions \
        reinterpreted_constants
    "$PROBES/driver" build 0
    "$PROBES/driver" launch 60 120
    while read -r name _; do
        cmp "$name/out/out.npy" "../$name/out/out.npy"
    done <plan.txt
}

@test "NAN is a constant expression" {
    diff /dev/null <(judge "constant float none = NAN;
        kernel void k($USUAL) { if (!isnan(none)) out[n] = 0; }")
}

@test "unset memory and reads out of range give 0xbe" {
    judge "kernel void k($USUAL) {
        int unset;
        if (get_global_id(0) == 0) { out[0] = unset; out[1] = scratch[0]; out[2] = in[n]; }
    }"
    [ "$(tail -c 400 k/out/out.npy | LC_ALL=C tr -cd '\276' | wc -c)" -eq 400 ]
}

@test "the step limit can be scaled or lifted, and a hang skips the kernel's later cases" {
    echo "kernel void k($USUAL) { for (uint i = 0; get_global_id(0) == 0 && i < 90000; i++) {} }" \
        >kernel.cl
    plan k later
    printf 'k k\nk later\n' >plan.txt
    CLKIT_STEP_LIMIT=0.0001 launch
    [ "$(cat k/ending.txt later/ending.txt | xargs)" = "exit 97 skipped" ]
    CLKIT_STEP_LIMIT=0 launch
    [ "$(cat k/ending.txt later/ending.txt | xargs)" = "exit 0 exit 0" ]
}

@test "a kernel that is slow but ends gets its result" {
    diff /dev/null <(judge "kernel void k($USUAL) {
        uint sum = 0;
        for (uint turn = 0; get_global_id(0) == 0 && turn < 2000000; turn++) sum += turn & 1;
        if (get_global_id(0) == 0) out[0] = sum;
    }")
    [ "$(values k/out/out.npy 400 | cut -d' ' -f1)" = 1000000 ]
}

@test "a counted case whose one group passes the step limit is slow, and has not hung" {
    echo "kernel void k($USUAL) {
        for (uint i = 0; get_global_id(0) == 0 && i < 4000000000; i++) {}
    }" >kernel.cl
    plan k
    echo 'count 32 32' >>k/launch.txt
    CLKIT_BUDGET=151000000 launch
    [ "$(jq -r '.id // .event' k/events.jsonl | xargs)" = "watching over-budget" ]
}

@test "past its budget a case ends with no blame, keeps its findings and skips nothing" {
    echo "kernel void k($USUAL) { out[n] = 0; for (uint i = 0; i < 90000; i++) {} }" >kernel.cl
    plan k later
    printf 'k k\nk later\n' >plan.txt
    CLKIT_BUDGET=10000 launch
    [ "$(cat k/ending.txt later/ending.txt | xargs)" = "exit 96 exit 96" ]
    [ "$(jq -r '.id // .event' k/events.jsonl | xargs)" = "watching out-of-range-write over-budget" ]
    [ ! -e k/out ]
    CLKIT_BUDGET=100000000 launch
    [ "$(cat k/ending.txt later/ending.txt | xargs)" = "exit 0 exit 0" ]
}

@test "one case can be simulated by hand, with its findings on the standard error" {
    echo "kernel void k($USUAL) { out[n] = 0; }" >kernel.cl
    plan k
    run "$PROBES/driver" simulate-one k k
    [ "$status" -eq 0 ]
    [ "$(jq -r .id <<<"$output")" = out-of-range-write ]
    [ -s k/out/out.npy ]
}

@test "the cause of a hang is reported with it" {
    CLKIT_STEP_LIMIT=0.01 run judge "kernel void k($USUAL) { for (int i; i < 9; i++) {} }"
    [[ $output == "k unset-value 1 1: Work-item 0 reads i"*kernel-hang* ]]
}

@test "right programs get no finding across contexts, reused buffers and images" {
    cp "$FIXTURES/hosted.cl" kernel.cl
    run host filled copy images blur sub-buffer copy
    [ "$status" -eq 0 ]
    grep -q '"watching"' events.jsonl
    diff /dev/null <(findings events.jsonl)
}

@test "a buffer that the host fills only in part is unset, whatever was there before" {
    cp "$FIXTURES/hosted.cl" kernel.cl
    host half-filled copy
    [[ $(findings events.jsonl) == "copy unset-value"*"Work-item 32 reads from[32]"* ]]
}

@test "a program's mistakes with flags and images are reported once each" {
    cp "$FIXTURES/mistakes/hosted.cl" kernel.cl
    host filled reads_output filled reads_output sub-buffer past_sub_buffer \
        images wrong_read_type images linear_on_integers images past_the_edge images rows_collide
    findings events.jsonl | diff "$FIXTURES/mistakes/hosted.txt" -
}

@test "a kernel that does not compile gets the log, as valid JSON" {
    run judge $'kernel void k(void) { "\\\xe9" oops }'
    [[ $output == "k kernel-compile-error"*oops* ]]
    iconv -f UTF-8 -t UTF-8 k/events.jsonl >/dev/null
}

@test "a missing kernel is reported with those that exist" {
    run judge 'kernel void a(void) {} kernel void b(void) {}'
    [ "$output" = "k kernel-missing - -: kernel.cl has no kernel named k. It has a, b." ]
    run judge ''
    [[ $output == *"It has no kernels at all." ]]
}

@test "a signature that cannot work is refused, in the same words as on PoCL" {
    local changes=('s/, .*//' 's/const int/const float4/' 's/global int/constant int/' 's/local/global/'
        's/uint/ulong/' 's/uint/float/' 's/uint n/global uint *n/' 's/global const int ./image2d_t /'
        's/uint/sampler_t/')
    for i in "${!changes[@]}"; do
        echo "kernel void k$i($(sed "${changes[i]}" <<<"$USUAL")) {}"
    done >all.cl
    plan_file all.cl
    launch
    run verdicts
    [[ ${lines[0]} == *"has 1 parameter, but the lab passes it 4: k0(global const int *in,"* ]]
    [ "$(grep -c '^k. kernel-signature - -: Parameter . of k. is .* there.$' <<<"$output")" -eq 8 ]
    plan_file all.cl
    "$PROBES/driver" build 0
    "$PROBES/driver" launch 60 120
    # PoCL does not check the size of every scalar.
    diff <(echo "$output" | grep -v ^k4) <(verdicts | grep -v ^k4)
}

@test "qualifiers, signedness, vectors and typedefs are the student's choice" {
    diff /dev/null <(judge 'typedef int interval; typedef uint floaty;
        kernel void k(constant uint4 *restrict a, volatile global floaty *b, local float *c,
                      const interval d) {}')
}

@test "a refused launch says why" {
    run judge "__attribute__((reqd_work_group_size(64, 1, 1))) kernel void k($USUAL) {}"
    [[ $output == "k launch-refused"*"only groups of 64 x 1 x 1"* ]]
    run judge "kernel void k($USUAL) { local int big[9000]; big[0] = 0; }"
    [[ $output == "k launch-refused"*"needs 36128 bytes of local memory"*32768. ]]
    run judge "kernel void k($USUAL) { int big[1 << 28]; big[n] = 0; }"
    [[ $output == "k launch-refused"*"bytes of private memory"* ]]
}

@test "an input in constant memory may have 64 KiB" {
    echo 'kernel void k(constant int *in) {}' >kernel.cl
    plan k
    printf 'global 1\ninput in\n' >k/launch.txt
    for count in 16384 16385; do
        save_array k/in/in.npy '<i4' "$count,"
        truncate -s $((128 + 4 * count)) k/in/in.npy
        launch
        verdicts >"$count.txt"
    done
    [ ! -s 16384.txt ]
    [[ $(cat 16385.txt) == "k constant-memory-limit"* ]]
}

@test "without a local size, groups are the largest that divide the grid, or those required" {
    local body="void k($USUAL) { if (get_global_id(0) == 0) out[0] = get_local_size(0); }"
    for attribute in '' '__attribute__((reqd_work_group_size(20, 1, 1)))'; do
        echo "kernel $attribute $body" >kernel.cl
        plan k
        sed -i '/^local/d; s/^global .*/global 1000/' k/launch.txt
        launch
        values k/out/out.npy 400 | cut -d' ' -f1
    done >sizes.txt
    [ "$(xargs <sizes.txt)" = "250 20" ]
}

@test "a kernel is not charged for the local arrays of one with a longer name" {
    diff /dev/null <(judge "kernel void k($USUAL) { local int mine[5000]; mine[get_local_id(0)] = 0; }
        kernel void k_too(void) { local int theirs[5000]; theirs[0] = 0; }")
}

@test "empty arrays, options, inout and CRLF work" {
    echo 'kernel void k(global const int *in, global int *none, global int *x, uint n)
          { x[0] += STEP; if (n == 0) none[0] = 1; }' >kernel.cl
    plan k
    save_array k/in/in.npy '<i4' 0,
    save_array k/in/x.npy '<i4' 1, 40
    printf '%s\r\n' 'options -DSTEP=2' 'global 1' 'input in' 'output none int 0' 'inout x' \
        'scalar n' >k/launch.txt
    launch
    diff /dev/null <(verdicts)
    cmp <(tail -c 4 k/out/x.npy) <(little_endian 4 42)
    [ -s k/out/none.npy ]
    save_array k/in/n.npy '<u4' '' 0
    launch
    [[ $(verdicts) == *"writes none[0], but none has no elements." ]]
}

@test "a faulty case or call is the driver's error, not a finding" {
    plan k
    echo 'global many' >k/launch.txt
    launch
    [ "$(verdicts)" = "k ends: exit 3" ]
    grep -q '"many" where a size belongs' k/stderr.txt
    echo nonsense >plan.txt
    run launch
    [ "$status" -eq 2 ]
    run "$PROBES/driver" launch 0 1
    [ "$status" -eq 2 ]
}

@test "describe names the platform and the device" {
    run "$PROBES/driver" describe portable
    [[ $output == $'Portable Computing Language\n'?* ]]
    run "$PROBES/driver" describe no-such-device
    [ "$status" -eq 1 ]
}

@test "build runs no kernel, and leaves a warm or cold program nothing to compile" {
    export POCL_CACHE_DIR="$PWD/cache"
    unset CLKIT_PREBUILT
    printf '%s\n' 'kernel void greet(void) { printf("hello\n"); }' >kernel.cl
    run "$PROBES/driver" build portable
    [ "$status" -eq 0 ]
    [[ $output != *hello* ]]
    find cache -name '*.so' -o -name '*.bc' | sort >built.txt
    grep -q greet.so built.txt

    plan_tasks launch launch
    for start in warm cold; do
        "$PROBES/program" 30 120 portable "$start"
        [ "$(cat 1/stdout.txt 2/stdout.txt | xargs)" = "hello hello" ]
    done
    find cache -name '*.so' -o -name '*.bc' | sort | diff built.txt -
}

@test "build prints the log of a refused kernel" {
    echo 'kernel void k(void) { NAME; }' >kernel.cl
    run "$PROBES/driver" build portable -DNAME=oops
    [ "$status" -eq 2 ]
    [[ $output == *"undeclared identifier 'oops'"* ]]
}

@test "the runner gives each run its arguments, files and exit handlers" {
    mkdir 'a b'
    printf 'echo a b\r\n' >plan.txt
    "$PROBES/program" 5 60 gpu cold
    folder="$(pwd -P)/a b"
    [ "$(cat 'a b/stdout.txt')" = "--device|gpu|a b|$folder/events.jsonl|$folder/settings.txt" ]
    [ "$(cat 'a b/stderr.txt')" = "exit handlers ran" ]
}

@test "the runner records each ending, and skips a name only after a limit" {
    plan_tasks fail fail crash crash spin spin flood echo
    (ulimit -c 0 -f 1024 && "$PROBES/program" 1 60 0 cold)
    diff <(cat ./?/ending.txt) <(printf '%s\n' 'exit 5' 'exit 5' 'signal 6' 'signal 6' cpu-limit \
        skipped file-limit 'exit 0')
}

@test "the wall limit holds even if a run ignores its alarm" {
    plan_tasks sleep sleep-through-alarm
    "$PROBES/program" 5 1 0 cold
    [ "$(cat ./?/ending.txt | xargs)" = "wall-limit wall-limit" ]
}

@test "a launch marked backwards runs each group from its last work-item" {
    cp "$FIXTURES/tickets.cl" kernel.cl
    plan k
    launch
    [ "$(tail -c 400 k/out/out.npy | od -An -td4 -N12 | xargs)" = "0 1 2" ]
    plan k
    echo backwards >>k/launch.txt
    launch
    [ -z "$(verdicts)" ]
    [ "$(tail -c 400 k/out/out.npy | od -An -td4 -N12 | xargs)" = "31 30 29" ]
}
