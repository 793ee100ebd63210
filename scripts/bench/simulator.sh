# shellcheck shell=bash disable=SC2154 # bench.sh sets $work and the settings
# The part `simulator`: its speed beside Oclgrind's, and its memory. See workloads.c.

# run_workload COMMAND...: prints the figures of the workload that the command runs.
run_workload() {
    "$@" >"$work/log" 2>&1 </dev/null || fail "'$*' failed."
    sed -n 's/^measured //p' "$work/log" | grep . || fail "'$*' measured nothing."
}

inspect_workload() {
    run_workload build/clkit inspect -- "$work/workloads" scripts/bench/workloads.cl "$@"
}

# speed_row KERNEL N
speed_row() {
    local round ours peer=
    ours=$(for ((round = 0; round < rounds; round++)); do
        inspect_workload "$@" | cut -d' ' -f1
    done | median)
    [ -z "$oclgrind" ] ||
        peer=$(run_workload "$oclgrind" --data-races --uninitialized "$work/workloads" \
            scripts/bench/workloads.cl "$@" -cl-opt-disable | cut -d' ' -f1)
    awk -v label="$*" -v ours="$ours" -v peer="$peer" 'BEGIN {
        printf "| %s | %.4f s |", label, ours / 1e6
        if (peer == "") print " | | 100 | |"
        else printf " %.1f s | %.0f | 100 | %s |\n", peer / 1e6, peer / ours,
                    (peer / ours >= 100 ? "yes" : "NO") }'
}

# memory_row KERNEL. Both sizes are large, since the compiler's peak would hide a small launch's.
memory_row() {
    local small large
    small=$(inspect_workload "$1" $((1 << 22)))
    large=$(inspect_workload "$1" $((1 << 23)))
    awk -v label="$1" '{
        factor = ($5 - $2) / ($6 - $3)
        printf "| %s | %.0f MB | %.0f MB | %.0f MB | %.1f | 20 | %s |\n", label, $6 / 1e6, $5 / 1e6,
               ($5 - factor * $6) / 1e6, factor, (factor < 20 ? "yes" : "NO") }' <<<"$small $large"
}

# zeros FILE DESCR SHAPE BYTES: an array as NumPy saves it.
zeros() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' \
        "{'descr': '$2', 'fortran_order': False, 'shape': ($3), }" >"$1"
    head -c "$4" /dev/zero >>"$1"
}

# driver_time KERNEL N INPUTS LINE...: the driver's CPU time for a launch.txt with these lines.
driver_time() {
    # shellcheck disable=SC2034 # `timed` reads the clock
    local round folder=$work/counted clock=cpu driver=$PWD/build/probes/driver
    rm -rf "$folder"
    mkdir -p "$folder/case/in"
    cp scripts/bench/workloads.cl "$folder/kernel.cl"
    zeros "$folder/case/in/in.npy" '<f4' "$3," $((4 * $3))
    zeros "$folder/case/in/n.npy" '<u4' '' 0
    printf '%b' "$(printf '\\x%02x' $(($2 & 255)) $(($2 >> 8 & 255)) $(($2 >> 16 & 255)) 0)" \
        >>"$folder/case/in/n.npy"
    printf '%s\n' 'input in' "output out float $3" 'scalar n' "${@:4}" >"$folder/case/launch.txt"
    for ((round = 0; round < rounds; round++)); do
        rm -rf "$folder/case/out"
        timed "$folder/times" env -C "$folder" CLKIT_EVENTS=events.jsonl \
            "$driver" simulate-one "$1" case || fail "The driver failed on $1."
    done
    median "$folder/times"
}

# counting_row KERNEL N INPUTS GLOBAL LOCAL. A launch of one group stands for the compiler's time.
counting_row() {
    local start plain counted
    start=$(driver_time "$1" 16 256 "global $5" "local $5")
    plain=$(driver_time "$1" "$2" "$3" "global $4" "local $5")
    counted=$(driver_time "$1" "$2" "$3" "global $4" "local $5" 'count 32 32')
    awk -v label="$1 $2" -v start="$start" -v plain="$plain" -v counted="$counted" 'BEGIN {
        ratio = (counted - start) / (plain - start)
        printf "| %s | %.2f s | %.2f s | %.2f | 2 | %s |\n", label, (plain - start) / 1e6,
               (counted - start) / 1e6, ratio, (ratio <= 2 ? "yes" : "NO") }'
}

bench_counting() {
    printf '\n### The price of counting\n\n'
    echo "The driver's CPU time in the simulator, less that of compiling. Medians of $rounds."
    printf '\n| Kernel | Not counted | Counted | Ratio | Target | Met |\n|---|--:|--:|--:|--:|---|\n'
    counting_row matmul 256 65536 '256 256' '16 16'
    counting_row reduce 2097152 2097152 2097152 256
    counting_row copy_floats 8388608 8388608 8388608 256
}

bench_simulator() {
    local oclgrind
    oclgrind=$(command -v "${OCLGRIND-oclgrind}" || true)
    "${CC:-cc}" -O2 -D_GNU_SOURCE -Icommon scripts/bench/workloads.c common/*.c -lOpenCL -lm \
        -o "$work/workloads"

    printf '\n### The speed of the simulator\n\n'
    echo "CPU time from the launch to the end of the read, under clkit inspect. Medians of $rounds."
    if [ -n "$oclgrind" ]; then
        echo "The peer is one run of oclgrind --data-races --uninitialized, with -cl-opt-disable."
    else
        echo "Oclgrind, the optional peer, is absent, so there are no ratios."
    fi
    printf '\n| Kernel | clkit | Oclgrind | Times as fast | Target | Met |\n|---|--:|--:|--:|--:|---|\n'
    speed_row matmul 128
    speed_row reduce 65536
    speed_row pi 2097152
    bench_counting

    printf '\n### The memory of the simulator\n\n'
    echo "The factor is the growth of the program's peak resident set over that of its buffers."
    printf '\n| Kernel | Buffers | Peak | Base | Factor | Target | Met |\n|---|--:|--:|--:|--:|--:|---|\n'
    memory_row copy_floats
    memory_row copy_bytes
}
