#!/usr/bin/env bats
# clkit grade --slurm, on the private Slurm that run.sh starts.

load ../../helpers/grader

if [ "${SLURM_CONF-}" != "${PRIVATE_SLURM-none}/slurm.conf" ]; then
    echo "These tests must not use a real cluster. Run 'make test-slurm'." >&2
    exit 1
fi

eventually() {
    for _ in $(seq 300); do
        ! "$@" || return 0
        sleep 0.1
    done
    echo "never true: $*" >&2
    return 1
}

queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
no_grader_runs() { ! grep -qsaE -- '--shar[d]|slurmstep[d]' /proc/[0-9]*/cmdline; }
job_id() { flowed | sed 's/.*Slurm job \([0-9]*\).*/\1/'; }

# Every test ends by showing that nothing is left running.
teardown() {
    local left=0
    eventually queue_is_empty && eventually no_grader_runs || left=1
    scancel --user="$(id -un)"
    cd / && rm -rf "$SCRATCH"
    return "$left"
}

# No two files are the same, and every third is wrong.
make_class() {
    use_tiny_course
    for i in $(seq "$1"); do
        host_that "class/s$i" "if ($i % 3 == 0) return;"
    done
}

# in_front PROGRAM SCRIPT: the script runs before each use of the real program.
in_front() {
    mkdir -p "$SCRATCH/bin"
    printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$2" "$(command -v "$1")" >"$SCRATCH/bin/$1"
    chmod +x "$SCRATCH/bin/$1"
    PATH=$SCRATCH/bin:$PATH
}

# Bash would start it with SIGINT ignored.
start() {
    env --default-signal=INT "$CLKIT" "$@" >log 2>&1 3>&- &
    started=$!
    eventually grep -q "Slurm job" log
}

finish() {
    status=0
    wait "$started" || status=$?
    output=$(cat log)
    [ "$status" -eq "$1" ] || complain "expected status $1"
}

@test "an array gives the grades of a local run, with the user's options and in an awkward folder" {
    make_class 5
    cp -r class/s1 class/twin
    out="it's \"100%a\" \$x"
    clkit 0 grade class --lab 1 --out local --seed 987654321 --device cpu
    clkit 0 grade class --lab 1 --out "$out" --seed 987654321 --device cpu --slurm --tasks 2 \
        -- -p other --cpus-per-task=2 --comment "two words; \$x"
    says "has 2 tasks"
    says "[6/6]"
    never_says "trying again"
    cmp local/grades.csv "$out/grades.csv"

    output=$(scontrol show job "$(job_id)"; cat "$out"/slurm/*/{task.sh,task-{1,2}-round-1.log})
    says "Partition=other"
    says "Comment=two words; \$x"
    says "grades 2 at a time"
    never_says 987654321

    in_front sbatch 'exit 1'
    clkit 0 grade class --lab 1 --out "$out" --device cpu --slurm
    says "0 to grade, 6 unchanged"
}

@test "a throttled array runs one task at a time, under a wrapper that gets its words as typed" {
    make_class 4
    cat >"my wrapper" <<'END'
#!/bin/sh
mkdir running || exit
printf '<%s>' "$1" "$2" "$3" "$4" >words
shift 4
env -i PATH="$PATH" TMPDIR="$TMPDIR" "$@" && sleep 0.5 && rmdir running
END
    chmod +x "my wrapper"
    clkit 2 grade class --lab 1 --out graded --slurm --wrapper "a 'b"
    says "a quote that is not closed"
    clkit 2 grade class --lab 1 --out graded --at-once 1
    says "--at-once needs --slurm"
    clkit 0 grade class --lab 1 --out local --seed 5
    clkit 0 grade class --lab 1 --out graded --seed 5 --slurm --tasks 2 --at-once 1 \
        --wrapper "./my\\ wrapper \"it's one\" \$HOME;* '' %s"
    says "has 2 tasks"
    never_says "trying again"
    cmp local/grades.csv graded/grades.csv
    [ "$(cat words)" = "<it's one><\$HOME;*><><%s>" ]
    scontrol show job "$(job_id)" | grep -q ArrayTaskThrottle=1
}

@test "a running task that is cancelled is run again, alone, while squeue fails for a time" {
    make_class 5
    clkit 0 grade class --lab 1 --out local --seed 5
    in_front squeue "[ ! -e '$SCRATCH/down' ] || { echo no answer >&2; exit 1; }"
    touch "$SCRATCH/down"
    start grade class --lab 1 --out out --seed 5 --slurm --tasks 2 -- --hold
    output=$(cat log)
    job=$(job_id)
    # While the test has the folder's lock, no task can get past its plan.
    exec 8>out/.lock
    flock 8
    scontrol release "$job"
    eventually grep -qs "waiting for another run" "$(echo out/slurm/*)/task-2-round-1.log"
    scancel "${job}_2"
    eventually grep -q CANCELLED out/slurm/*/task-2-round-1.log
    exec 8>&-
    eventually grep -q "squeue failed" log
    rm "$SCRATCH/down"
    eventually grep -q "1 task did not finish" log
    output=$(cat log)
    scontrol release "$(job_id)"
    finish 0
    cmp local/grades.csv out/grades.csv
    [ "$(cd out/slurm/* && echo ./*round-2*)" = ./task-2-round-2.log ]
}

@test "a task that always fails ends the run with its log, and finished results stay" {
    make_class 1
    clkit 0 grade class --lab 1 --out out
    host_that class/new ''
    echo 'this is not C' >>"$HOST_LAB/reference.c"
    cp out/students/s1/1-on-host.json before
    clkit 3 grade class --lab 1 --out out --slurm
    says "1 Slurm task did not finish in 3 tries"
    says "task-1-round-3.log, ends:"
    says "reference.c"
    cmp before out/students/s1/1-on-host.json
}

@test "an error, the same error again and a failed regrade are each tried once" {
    use_tiny_course
    mkdir -p class/one
    cp "$CLKIT_COURSE/solutions/2-on-device/kernel.cl" class/one
    # Only the tasks have a driver.
    OCL_ICD_VENDORS=/nonexistent clkit 0 grade class --lab 2 --out out --slurm \
        -- --export="PATH,TMPDIR,ASAN_OPTIONS,UBSAN_OPTIONS"
    says "one: 50/100"
    edit "$DEVICE_LAB/lab.ini" 's/n=10/n=11/'
    cp -r class/one class/two
    for _ in 1 2; do
        CLKIT_CLANG=/nonexistent clkit 0 grade class --lab 2 --out out --slurm
        matches "one: [a-z]+, so the earlier record is kept"
        matches "two: (error|incomplete)"
        never_says "trying again"
    done
}

@test "SIGTERM and Ctrl-C cancel the array" {
    make_class 2
    for signal in TERM INT; do
        start grade class --lab 1 --out out --slurm --tasks 3 -- --hold
        eventually grep -qF "Waiting in Slurm's queue (JobHeldUser)" log
        kill -"$signal" "$started"
        finish $((128 + $(kill -l "$signal")))
        says "is cancelled"
        scontrol show job "$(job_id)" | grep -q JobState=CANCELLED
        rm log
    done
}

@test "a refusal by sbatch, and a missing sbatch, are reported" {
    make_class 1
    clkit 2 grade class --lab 1 --out out --slurm -- --partition=nowhere
    says "sbatch refused the job"
    says "nowhere"
    clkit 2 grade class --lab 1 --out out --slurm -- --no-such-option
    says "--no-such-option"
    clkit 2 grade class --lab 1 --out 'a\b' --slurm
    says "has a backslash"
    run env PATH=/nonexistent "$CLKIT" grade class --lab 1 --out out --slurm
    [ "$status" -eq 3 ]
    says "sbatch is not on the PATH"
}

@test "options that would break the array are refused before anything is done" {
    make_class 1
    for option in --array=1-3 --arr=1 -a1 -Ha1 --wrap=true --output=x -e --wait --test-only; do
        clkit 2 grade class --lab 1 --out out --slurm -- --time 5 "$option"
        says "cannot be used"
    done
    clkit 2 grade class --lab 1 --out out --slurm -- --time=5 script.sh
    says "'script.sh' is no option"
    clkit 2 grade class --lab 1 --out out --slurm --shard 1/2
    says "use --tasks"
    clkit 2 grade class --lab 1 --out out --tasks 2
    says "needs --slurm"
    clkit 2 grade class --lab 1 --out out -- --time=5
    says "need --slurm"
    clkit 2 grade class more --lab 1 --out out --slurm
    says "'more' is one argument too many"
    [ ! -e out ]
}

@test "a shard warns when it has to draw the seed" {
    make_class 1
    clkit 0 grade class --lab 1 --out out --shard 1/2
    says "All shards must share one folder or one --seed"
    clkit 0 grade class --lab 1 --out out --shard 2/2
    never_says "warning"
}
