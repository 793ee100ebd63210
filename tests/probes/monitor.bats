#!/usr/bin/env bats
# The monitor, on PoCL and in the simulator. Each scene in tests/probes/monitor/ names the findings it must get.

setup_file() {
    local root="$BATS_TEST_DIRNAME/../.."
    # LD_PRELOAD splits at spaces, which the checkout's path may hold.
    PROBES=$(mktemp -d)
    export PROBES
    cp "$root/build/probes/monitor.so" "$PROBES"
    export POCL_WORK_GROUP_SPECIALIZATION=0 POCL_CACHE_DIR="$PROBES/cache"
    export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0:symbolize=0

    local build=(cc -std=c11 -g -D_GNU_SOURCE -I"$root/grader" "$root"/tests/probes/monitor/*.c
        "$root/grader/probes/monitor/parameter.c" -lOpenCL -lm -pthread)
    "${build[@]}" -o "$PROBES/plain"
    "${build[@]}" -fsanitize=address,undefined -o "$PROBES/sanitized"
}

teardown_file() {
    rm -rf "$PROBES"
}

setup() {
    cd "$(mktemp -d "$PROBES/test.XXXXXX")" || return
    export CLKIT_SETTINGS=settings.txt
}

# Each of these plays the scenes whose names start with one of its arguments.
on_pocl() {
    POCL_DEVICES=basic LD_PRELOAD="$PROBES/monitor.so" "$PROBES/sanitized" "$@" >scenes
}

on_threads_without_sanitizer() {
    LD_PRELOAD="$PROBES/monitor.so" "$PROBES/plain" "$@" >scenes
}

on_simulator() {
    CLKIT_SIMULATE=1 on_pocl "$@"
}

# ids EVENT SCENE
ids() {
    sed -n "s/^{\"event\": *\"$1\", *\"id\": *\"\([a-z-]*\)\".*/\1/p" "$2.jsonl"
}

# The sanitizer ends a scene with status 1 when it touches memory that the monitor guards.
ends_well() {
    case "$(cat "$1.status") $1 $2" in
    "0 "* | "1 life_is_cut_short_by_an_error " | "1 "*" read-not-waited" | "1 "*" use-after-unmap") ;;
    *) return 1 ;;
    esac
}

check_scenes() {
    local name expected found faults=0
    [ -s scenes ]
    while read -r name expected; do
        found=$(ids finding "$name" | sort -u | xargs)
        if [ "$found" != "$expected" ] || ! ends_well "$name" "$expected"; then
            echo "$name: expected '$expected', found '$found', status $(cat "$name.status")"
            tail -n 20 "$name.txt"
            faults=$((faults + 1))
        fi
    done <scenes
    [ "$faults" -eq 0 ]
}

@test "findings and right controls on PoCL" {
    echo 'profile gpu 256 256 32768' >settings.txt
    on_pocl wait order map life heap failed query sizes api
    check_scenes
}

@test "findings and right controls in the simulator" {
    echo 'profile gpu 256 256 32768' >settings.txt
    on_simulator wait order map life failed query sizes api cells
    check_scenes
}

@test "the simulated device builds, refuses and describes as OpenCL 1.2 does" {
    POCL_CACHE_DIR="$PWD/cache" on_simulator simulated
    check_scenes
    [ -z "$(find cache -name '*.bc')" ]
    CLKIT_NO_DOUBLES=1 on_simulator simulated_device
    check_scenes
}

@test "the simulator follows unset bytes and bounds through the host's commands" {
    on_simulator marks bounds
    check_scenes
}

@test "a right image format that only the real device lacks is noted" {
    on_simulator lacking
    check_scenes
    on_pocl lacking
    check_scenes
    [ "$(grep -c device-lacks lacking_format.jsonl)" -eq 1 ]
}

@test "past its budget a simulated program leaves with 96, after the launch's event" {
    CLKIT_BUDGET=1 on_simulator cells_that_interleave
    [ "$(cat cells_that_interleave.status)" -eq 96 ]
    [ "$(jq -r .event cells_that_interleave.jsonl | tail -n 2 | xargs)" = "launch over-budget" ]
}

@test "findings and right controls on PoCL's threads, with no sanitizer and no settings" {
    on_threads_without_sanitizer wait order map life failed query api
    check_scenes
}

@test "a finding says what happened, and its frames lead to the line" {
    on_pocl life_never_ends_for_events query_too_narrow
    grep -F 'CL_DEVICE_TYPE failed with CL_INVALID_VALUE' query_too_narrow.jsonl
    grep -F '3 events from clEnqueueMarkerWithWaitList were never released' life_*.jsonl >finding
    [ "$(wc -l <finding)" -eq 1 ]
    offset=$(sed -n "s|.*\"frames\":\[{\"module\":\"[^\"]*/sanitized\",\"offset\":\([0-9]*\).*|\1|p" finding)
    place=$(addr2line -e "$PROBES/sanitized" "$(printf %x "$offset")")
    line=${place##*:}
    sed -n "${line%% *}p" "$BATS_TEST_DIRNAME/monitor/memory.c" | grep clEnqueueMarkerWithWaitList
}

@test "later calls and empty transfers get advice, and count as those of 1.2" {
    on_simulator api_of_later life_of_a_misaligned
    [ "$(jq -r 'select(.event == "advice").message | split(" ")[0]' api_of*.jsonl | xargs)" = \
        "clCreateCommandQueueWithProperties clCreateSamplerWithProperties \
clCreateBufferWithProperties clCloneKernel clEnqueueReadBuffer" ]
    [ "$(jq 'select(.event == "counts").counts.clCreateBuffer' api_of*.jsonl)" -eq 3 ]
    [ "$(ids call-failed life_of_a_misaligned_sub_buffer_never_starts)" = sub-buffer-misaligned ]
}

@test "a profile sets the limits, and each refusal names its cause" {
    printf 'profile gpu 256 24 4096\r\n' >settings.txt
    for platform in on_pocl on_simulator; do
        rm -f ./*.jsonl
        "$platform" profile
        check_scenes
        [ "$(ids call-failed profile_limits | xargs)" = "device-not-found group-too-large \
grid-not-divisible empty-launch argument-not-set local-memory-too-large" ]
        grep -F '"global":[64],"local":[32],"limit":24,"asked_limit":false,"status":-54' ./*.jsonl
        grep -F '"global":[63],"local":null,"limit":24,"asked_limit":true,"status":0' ./*.jsonl
        grep -F '"direction":"read","offset":0,"bytes":256,"buffer_bytes":256' ./*.jsonl
        grep -F '"launches":1,' ./*.jsonl | grep -F '"bytes-read":256,"bytes-written":256,' |
            grep -F '"clCreateBuffer":2'
    done
}

@test "a launch is counted beside a transfer only if nothing orders the two" {
    on_pocl overlap
    check_scenes
    counted() {
        grep -F "beside-reads\":$2,\"launches-beside-writes\":$3,\"waits\":$4," "overlap_$1.jsonl"
    }
    counted in_one_queue 0 0 1
    counted in_two_queues 4 4 2
    counted with_blocking_reads 0 0 4
    counted behind_a_shared_transfer_queue 0 0 1
}

@test "knocked-out launches do nothing, and keep their events and durations" {
    printf 'knock-out\nduration twice 500 7000\n' >settings.txt
    on_pocl knock_out
    check_scenes
    on_simulator knock_out
    check_scenes
}

@test "a made-up machine answers every query" {
    cat >settings.txt <<END
platform Empty
platform Two "devices"
device 2 8 64 64 64 64 1000000 32768 2 First
broken-query 0x1023 -6
device 0x5 56 256 256 256 64 0x200000000 65536 1 $(printf '%02000d' 0)
END
    on_pocl machine
    check_scenes
}

@test "repeated events are capped, and still counted" {
    on_pocl order_of_a_crowd
    [ "$(grep -c '"direction":"read"' order_of_a_crowd.jsonl)" -eq 300 ]
    grep -F '"clEnqueueReadBuffer":1500' order_of_a_crowd.jsonl
}

@test "a faulty setting is named" {
    printf '\nprofile gpu 256\n' >settings.txt
    run on_pocl life_starts_unset
    [ "$status" -eq 2 ]
    [[ $output == *"settings.txt:2: expected profile gpu|cpu GROUP"* ]]
}
