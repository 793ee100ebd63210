#!/usr/bin/env bats
# clkit inspect, on the fixtures of the monitor and the simulator. REPEAT=20 runs each row 20 times.

setup_file() {
    ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    WORK=$(mktemp -d)
    export ROOT WORK BIN="$WORK/my programs" CLKIT="${CLKIT:-$ROOT/build/sanitized/clkit}"
    mkdir "$BIN"
    cd "$BIN" || return
    local cc=(cc -std=c11 -D_GNU_SOURCE -I"$ROOT/grader" -I"$ROOT/common")
    local stage=("$ROOT"/tests/probes/monitor/*.c "$ROOT/grader/probes/monitor/parameter.c")
    cp "$ROOT/tests/probes/inspect/launch.c" .
    "${cc[@]}" -g -c "$ROOT"/common/*.c
    "${cc[@]}" -g launch.c ./*.o -lOpenCL -lm -o launch
    "${cc[@]}" -g -O2 -no-pie launch.c ./*.o -lOpenCL -lm -o launch-fixed
    "${cc[@]}" -g -fsanitize=address launch.c ./*.o -lOpenCL -lm -o launch-sanitized
    "${cc[@]}" launch.c ./*.o -lOpenCL -lm -o launch-bare
    "${cc[@]}" -g "$ROOT/tests/simulator/host.c" ./*.o -lOpenCL -lm -ldl -o host
    "${cc[@]}" -g "${stage[@]}" -lOpenCL -lm -pthread -o stage
    "${cc[@]}" -g "$ROOT/tests/probes/inspect/opener.c" -ldl -o opener
    "${cc[@]}" "$ROOT/tests/probes/inspect/can_watch.c" -o can_watch
}

teardown_file() {
    rm -rf "$WORK"
}

setup() {
    cd "$(mktemp -d "$WORK/a test.XXXXXX")" || return
    cp -r "$ROOT"/tests/simulator/{right,mistakes} "$ROOT/tests/probes/inspect/kernels.cl" .
}

# expect 'IDS' [OPTIONS] -- COMMAND...: the root causes are exactly IDS. The record is in out.json.
expect() {
    local wanted=$1 round status found
    shift
    for ((round = 0; round < ${REPEAT:-1}; round++)); do
        status=0
        "$CLKIT" inspect --format json "$@" >out.json 2>err.txt </dev/null || status=$?
        found=$(field '[.checks[].diagnoses[] | select(.follows_from | not).id] | unique | join(" ")')
        if [ "$found" != "$wanted" ] || [ "$status" -ne $((${#wanted} > 0)) ]; then
            echo "$*: expected '$wanted', found '$found', status $status"
            cat err.txt out.json
            return 1
        fi
    done
}

field() {
    jq -r "$1" out.json
}

first_place() {
    field '.checks[0].diagnoses[0] | "\(.file):\(.line)"'
}

line_of() {
    grep -n -m 1 -F "$1" "$2" | cut -d: -f1
}

# Reads rows of "IDS | ARGUMENTS" for the given command.
table() {
    local ids words faults=0
    while IFS='|' read -r ids words; do
        read -r -a words <<<"$words"
        expect "${ids% }" -- "$@" "${words[@]}" || faults=$((faults + 1))
    done
    [ "$faults" -eq 0 ]
}

@test "mistakes in kernels, and their controls" {
    table "$BIN/launch" <<END
out-of-range-read out-of-range-write | mistakes/bounds.cl no_guard
out-of-range-write | mistakes/bounds.cl past_scratch
write-to-read-only | mistakes/bounds.cl writes_input
| right/bounds.cl guarded
race-in-group | mistakes/races.cl no_first_barrier
race-wrong-fence | mistakes/races.cl wrong_local_fence
race-shared-temporary | mistakes/races.cl shared_temporary
race-between-groups | mistakes/races.cl barrier_across_groups
race-lost-update | mistakes/races.cl total_not_atomic
| right/races.cl reduction
race-in-group | mistakes/races.cl cleared_without_barrier
race-lost-update | mistakes/races.cl plain_increment
| right/races.cl histogram
divergent-barrier | mistakes/control.cl barrier_in_if
divergent-barrier | mistakes/control.cl early_return
| right/control.cl whole_groups_return
unset-value | mistakes/unset.cl adds_to_output
unset-value | mistakes/unset.cl local_tail
| right/unset.cl tail_is_dropped
race-in-group | kernels.cl matmul 64 16 4 -DWITHOUT=1
race-in-group | kernels.cl matmul 64 16 4 -DWITHOUT=2
| kernels.cl matmul 64 16 4
race-in-group | kernels.cl scan 64 16 64 -DWITHOUT=1
race-in-group | kernels.cl scan 64 16 64 -DWITHOUT=2
| kernels.cl scan 64 16 64
END
}

@test "mistakes with images and flags, and their controls" {
    cat mistakes/hosted.cl "$ROOT/tests/simulator/hosted.cl" |
        awk '!/^constant/ || !seen[$0]++' >kernel.cl
    table "$BIN/host" <<END
out-of-range-write | images past_the_edge
image-misuse | images wrong_read_type
image-misuse | images linear_on_integers
| images blur
read-from-write-only | filled reads_output
| filled copy
END
}

@test "mistakes in arithmetic, and their controls" {
    table "$BIN/launch" kernels.cl arithmetic 1 1 4 <<'END'
signed-overflow | -DOPERATION(x)=x*21474837
| -DOPERATION(x)=x*21474836
| -DOPERATION(x)=x*21474837u
division-by-zero | -DOPERATION(x)=1/(x-100)
mul24-too-wide | -DOPERATION(x)=mul24(x<<17,1)
| -DOPERATION(x)=mul24(x<<16,1)
END
}

@test "a device without doubles refuses them, and takes their literals" {
    local launch=("$BIN/launch" kernels.cl arithmetic 1 1 4)
    expect double-unsupported --profile mobile -- "${launch[@]}" '-DOPERATION(x)=(double)x'
    [ "$(first_place)" = "kernels.cl:$(line_of 'OPERATION(in' kernels.cl)" ]
    expect '' --profile mobile -- "${launch[@]}" '-DOPERATION(x)=0.5*x'
    expect '' -- "${launch[@]}" '-DOPERATION(x)=(double)x'
}

@test "limits of the device, and their controls" {
    table "$BIN/launch" kernels.cl copy <<END
group-too-large | 2048 2048
| 1024 1024
local-memory-too-large | 128 32 131072
| 128 32 49152
grid-not-divisible | 100 32
END
    expect group-too-large --profile medium -- "$BIN/launch" kernels.cl copy 512 512
    [ "$(field .exit_status)" -ne 0 ]
    [[ $(first_place) == */launch.c:$(line_of 'clEnqueueNDRangeKernel(' "$BIN/launch.c") ]]
    expect '' --profile medium -- "$BIN/launch" kernels.cl copy 512 256
    IGNORE=1 expect group-too-large -- "$BIN/launch" kernels.cl copy 2048 2048
    [ "$(field '.checks[0].diagnoses[1].id')" = failed-call-ignored ]
}

@test "mistakes in host code, and their controls" {
    "$BIN/stage" --list | awk '{ print $2 " | " $1 }' | sed 's/^ //' >all
    grep -E '\| (wait_(never|after_(changing|using_a_large)|in_each|for_a_callback)|cells_)' all >rows
    grep -E '\| (order_(lacks_kernel|by_events|among)|bounds_|query_(too_wide|with))' all >>rows
    grep -E '\| (map_(is_missing|of_a_host|is_open_for_writing)|life_(never.*events|starts))' all >>rows
    [ "$(wc -l <rows)" -ge 22 ]
    table "$BIN/stage" --only <rows
}

@test "a small array that is read before the wait" {
    expect '' -- "$BIN/stage" --only watch_a_small_array_beside_a_string
    if [ "$(uname -m)" != x86_64 ] || ! "$BIN/can_watch"; then
        skip "this machine gives no hardware watchpoints"
    fi
    expect read-not-waited -- "$BIN/stage" --only watch_a_small_array_read_early
}

@test "a program that calls all of OpenCL 1.2 gets no finding" {
    expect '' -- "$BIN/stage" --only api_from_end_to_end
    printf '#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/cl.h>\n' | cc -E -P - |
        grep -oE '\bcl[A-Z][A-Za-z0-9]*' | sort -u >declared
    [ "$(wc -l <declared)" -gt 80 ]
    cat "$ROOT"/tests/probes/monitor/{api,stage}.c | grep -oE '\bcl[A-Z][A-Za-z0-9]*' | sort -u >called
    comm -23 declared called | diff - /dev/null
}

@test "a long kernel is not stopped, an endless one is, and the limit can be moved" {
    expect '' -- "$BIN/launch" kernels.cl long_loop 1 1
    CLKIT_STEP_LIMIT=0.001 expect kernel-hang -- "$BIN/launch" kernels.cl long_loop 1 1
    grep -F CLKIT_STEP_LIMIT=0 out.json
    expect kernel-hang -- "$BIN/launch" kernels.cl endless 1 1
}

@test "a long launch shows its progress" {
    mkfifo errors
    "$CLKIT" inspect -- "$BIN/launch" kernels.cl very_long 2 1 >out.txt 2>errors 3>&- &
    local inspecting=$! line
    exec 4<errors
    read -r -u 4 line
    kill "$inspecting"
    wait "$inspecting" || true
    [[ $line == "clkit: kernel very_long: 0 of 2 groups done after "* ]]
}

@test "a kernel prints to the standard output" {
    "$CLKIT" inspect -- "$BIN/launch" kernels.cl greets 1 1 >out.txt
    [ "$(head -n 2 out.txt | xargs)" = "cell 4 holds 5 out[0] = 1" ]
}

@test "a kernel's finding names its file and line, whatever the program puts before it" {
    sed 's/$/\r/' mistakes/bounds.cl >"right/my kernel.cl"
    rm mistakes/bounds.cl
    # shellcheck disable=SC2016 # the inner shell expands it
    PREFIX=$'#define A\n#define B\n' expect write-to-read-only -- \
        sh -c '"$0" right/my*.cl writes_input' "$BIN/launch"
    [ "$(first_place)" = "right/my kernel.cl:69" ]
    sed -n 69p "right/my kernel.cl" | grep -F "$(field '.checks[0].diagnoses[0].source')"

    cp "right/my kernel.cl" "$WORK/far.cl"
    rm -r right
    # shellcheck disable=SC2016
    expect write-to-read-only -- sh -c '"$0" ../far.cl writes_input' "$BIN/launch"
    [ "$(first_place)" = "kernel source of writes_input:69" ]
}

@test "a kernel that does not compile, or is not there" {
    printf 'kernel void k(void)\n{\n    nothing = 1;\n}\n' >bad.cl
    expect kernel-compile-error -- "$BIN/launch" bad.cl k
    [ "$(first_place)" = bad.cl:3 ]
    printf 'kernel void k(global long *o)\n{\n    *o = (__int128)*o * *o >> 64;\n}\n' >bad.cl
    expect kernel-compile-error -- "$BIN/launch" bad.cl k
    [ "$(first_place)" = bad.cl:3 ]
    printf 'int absent(void);\nkernel void k(global int *o) { *o = absent(); }\n' >bad.cl
    expect kernel-compile-error -- "$BIN/launch" bad.cl k
    grep -F absent out.json
    expect call-failed -- "$BIN/launch" kernels.cl absent
    grep -F CL_INVALID_KERNEL_NAME out.json
}

@test "a host finding names the user's line, however the program was built" {
    for program in launch launch-fixed launch-sanitized; do
        LEAK=1 expect leaked-object -- "$BIN/$program" kernels.cl copy
        [ "$(first_place)" = "$(realpath "$BIN")/launch.c:$(line_of ocl_open "$BIN/launch.c")" ]
    done
    LEAK=1 expect leaked-object -- "$BIN/launch-bare" kernels.cl copy
    [ "$(first_place)" = null:null ]
    expect '' -- "$BIN/launch-sanitized" kernels.cl copy
}

@test "AddressSanitizer's report becomes a diagnosis" {
    printf '#include <stdlib.h>\nint main(void)\n{\n    return ((int *)malloc(4))[1];\n}\n' >past.c
    cc -g -fsanitize=address past.c -o past
    expect host-out-of-range -- ./past
    [ "$(first_place)" = past.c:4 ]
}

@test "several processes give each diagnosis once" {
    # shellcheck disable=SC2016
    expect 'group-too-large write-to-read-only' -- sh -c '
        "$0" mistakes/bounds.cl writes_input & "$0" mistakes/bounds.cl writes_input
        "$0" kernels.cl copy 2048 2048; "$0" kernels.cl copy; wait' "$BIN/launch"
    [ "$(field '.checks[0].diagnoses | length')" -eq 2 ]
}

@test "a program may open the loader itself" {
    expect leaked-object -- "$BIN/opener" libOpenCL.so.1
    expect leaked-object -- "$BIN/opener" libOpenCL.so
}

@test "the program keeps its input, output and environment" {
    # shellcheck disable=SC2016
    run env LD_PRELOAD=libm.so.6 ASAN_OPTIONS=verify_asan_link_order=0 \
        "$CLKIT" inspect -- sh -c 'cat; echo "$LD_PRELOAD"' <<<hello
    [ "$status" -eq 0 ]
    [ "${lines[0]}" = hello ]
    [[ ${lines[1]} == libm.so.6:* ]]
    [[ $output == *"made no OpenCL call"* && $output != *"nothing wrong"* ]]
    expect '' -- "$BIN/launch" kernels.cl copy
    grep -Fx 'out[0] = 1' err.txt
    expect exit-status -- sh -c 'exit 7'
    [ "$(field .exit_status)" -eq 7 ]
}

@test "the text says what, where, why and what to try" {
    run "$CLKIT" inspect -- "$BIN/launch" mistakes/races.cl no_first_barrier
    [ "$status" -eq 1 ]
    [[ $output == *"1 problem."*"mistakes/races.cl:10:"[0-9]*": race-in-group"*"10 | "*Why:*Try:* ]]
}

@test "a wrong call gives 2, and a missing simulator 3" {
    for words in '' '--format xml -- true' '--profile huge -- true' '-- ./absent' '-- ./kernels.cl'; do
        read -r -a words <<<"$words"
        run "$CLKIT" inspect "${words[@]}"
        [ "$status" -eq 2 ]
        [[ $output == clkit:* ]]
    done
    CLKIT_CLANG=/absent run "$CLKIT" inspect -- "$BIN/launch" kernels.cl copy
    [ "$status" -eq 3 ]
    [[ $output == *"needs clang and llvm-spirv"* ]]
    mkdir no-drivers
    OCL_ICD_VENDORS="$PWD/no-drivers" run "$CLKIT" inspect -- "$BIN/launch" kernels.cl copy
    [ "$status" -eq 3 ]
    [[ $output == *pocl-opencl-icd* ]]
}

@test "a kernel that the simulator cannot run gives 3" {
    echo 'kernel void k(global const int *in, global int *out, local int *scratch, uint n)
          { int all[1 << 28]; all[n] = 1; out[0] = all[n]; }' >odd.cl
    run "$CLKIT" inspect -- "$BIN/launch" odd.cl k
    [ "$status" -eq 3 ]
    [[ $output == *simulator-failure*"cannot run kernel k"* && $output != *call-failed* ]]
}

@test "a chosen launch is counted and traced, on the lines of the user's file" {
    cat >spread.cl <<'END'
kernel void spread(global const int *in, global int *out, local int *scratch, uint n)
{
    const uint id = get_local_id(0);
    for (int round = 0; round < 50; round++)
        scratch[id * 32] = round + in[0];
    if (get_global_id(0) < n)
        out[get_global_id(0)] = scratch[id * 32];
}
END
    # shellcheck disable=SC2016
    local both=(sh -c '"$0" kernels.cl scan 64 && "$0" spread.cl spread 256 64 8192' "$BIN/launch")
    PREFIX=$'\n\n' expect '' --count --trace page.html --launch spread -- "${both[@]}"
    [ "$(field '.counts | [.kernel, .totals.groups] | join(" ")')" = 'spread 4' ]
    [ "$(field '.counts.lines | max_by(.counts["bank-conflicts"]).line')" = 5 ]
    grep -q '4 groups of 64' page.html
    expect '' --count -- "${both[@]}"
    [ "$(field .counts.kernel)" = scan ]
    run "$CLKIT" inspect --count --launch scan:2 -- "${both[@]}"
    [ "$status" -eq 2 ]
    [[ $output == *"no launch 2 of scan. The kernels that it ran are: scan, spread"* ]]
}
