# shellcheck shell=bash disable=SC2154 # bench.sh sets $work
# What the parts of the benchmark share: unseen submissions, the clock and the memory sampler.
# Times are in microseconds. A measured command's output goes to $work/log.

fail() {
    echo "bench: $1 The last output was:" >&2
    tail -n 20 "$work/log" >&2
    exit 1
}

# write_submission LAB FOLDER [PATCH]: the solution, with a constant that no other submission of any
# run defines. A comment would not do, since PoCL's cache goes by the preprocessed text.
write_submission() {
    local mark=${EPOCHREALTIME/./}
    rm -rf "$2"
    mkdir -p "$2"
    find "solutions/$1" -maxdepth 1 \( -name host.c -o -name kernel.cl \) -exec cp -t "$2" {} +
    [ -z "${3:-}" ] || patch -s -p1 --no-backup-if-mismatch -d "$2" <"$3"
    [ ! -f "$2/host.c" ] || echo "const long long mark_$mark = $mark;" >>"$2/host.c"
    [ ! -f "$2/kernel.cl" ] || echo "constant long mark_$mark = $mark;" >>"$2/kernel.cl"
}

# The script is not charged for building the lab's reference program.
begin_lab() {
    make --silent -C "labs/$1" "../../build/labs/$1/reference" >/dev/null
    rm -rf "$work/lab"
    mkdir "$work/lab"
}

plain_script() {
    scripts/bench/plain.sh "$1" "$work/lab" "$2"
}

# read_clock VARIABLE: the time of day, or the CPU time of all this shell's children that have ended.
read_clock() {
    local fields
    if [ "$clock" = cpu ]; then
        read -ra fields <"/proc/$BASHPID/stat"
        printf -v "$1" %d $(((fields[15] + fields[16]) * 10000))
    else
        printf -v "$1" %s "${EPOCHREALTIME/./}"
    fi
}

# timed FILE COMMAND...: adds the command's time to the file, and returns its status.
timed() {
    local start end status=0
    read_clock start
    "${@:2}" >"$work/log" 2>&1 </dev/null || status=$?
    read_clock end
    echo $((end - start)) >>"$1"
    return "$status"
}

median() {
    sort -g "$@" | awk '{ value[NR] = $1 }
        END { printf "%f\n", (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}

# sample_memory TOP PID: the most MB that TOP and its descendants hold together until PID ends.
sample_memory() {
    local peak=0 now
    while kill -0 "$2" 2>/dev/null; do
        now=$(ps -e -o pid=,ppid=,rss= | awk -v top="$1" '
            { parent[$1] = $2; size[$1] = $3 }
            END { for (pid in size) { for (p = pid; p > 1 && p != top; ) p = parent[p]
                                      if (p == top) sum += size[pid] }
                  print int(sum * 1024 / 1e6) }')
        peak=$((now > peak ? now : peak))
        sleep 0.02
    done
    echo "$peak"
}

peak_memory() {
    "$@" >"$work/log" 2>&1 &
    sample_memory $! $!
    wait $! || fail "'$*' failed while its memory was sampled."
}

time_script() {
    write_submission "$1" "$work/lab/right"
    timed "$work/lab/script" plain_script "$1" "$work/lab/right"
}

script_memory() {
    write_submission "$1" "$work/lab/right"
    peak_memory plain_script "$1" "$work/lab/right"
}
