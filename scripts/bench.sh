#!/usr/bin/env bash
# Times clkit beside the plain script that a course would otherwise use (bench/plain.sh), and prints
# Markdown tables. It also measures the simulator. A missed target is only reported; a wrong verdict
# ends the run with status 1.
#
#     LABS="02 04 10"        the labs for every part but `first` and `others`; arguments do the same
#     PARTS="simulator first watch check class others"
#     ROUNDS=5               how many launches, saves and checks to take the median of
#     MISTAKE=NAME           the patch to save in `watch`; by default the kernel-only ones in turn
#     CLASS=100              how many students
#     BASELINE_CLASS=N       time the script on the first N students only, and scale that
#     JOBS=N                 how many to grade at once, on both sides; by default one a processor
#     OTHER_LABS="01 03"     the labs for `others`; by default all that are not in LABS
#     OTHER_ROUNDS=1
#     CLOCK=cpu              CPU time in place of wall time, for a busy machine; not with `first` or `watch`
#     OCLGRIND=              leave out the simulator's peer, which takes a minute
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset CLKIT_COURSE CLKIT_PROFILE

cd "$(dirname "$0")/.."
source scripts/bench/measure.sh
source scripts/bench/tables.sh
source scripts/bench/simulator.sh
source scripts/bench/watch.sh
source scripts/bench/first.sh
source scripts/bench/check.sh
source scripts/bench/class.sh

refuse() {
    echo "bench: $1" >&2
    exit 2
}

# count NAME DEFAULT: the value of a setting that counts something.
count() {
    local value=${!1:-$2}
    [[ $value =~ ^[1-9][0-9]{0,5}$ ]] || refuse "$1 takes a whole number above 0, not '$value'."
    echo "$value"
}

# The folders' names of the labs in a list of numbers and names.
lab_names() {
    local words word folder name
    read -ra words <<<"$1"
    for word in "${words[@]}"; do
        for folder in solutions/*/; do
            name=$(basename "$folder")
            if [[ $word == "$name" || $word == "${name#*-}" || $name =~ ^0*"$word"- ]]; then
                echo "$name"
                continue 2
            fi
        done
        refuse "there is no lab '$word' in solutions/."
    done
}

remaining_labs() {
    local folder
    for folder in solutions/*/; do
        grep -qxF "$(basename "$folder")" <<<"$labs" || printf '%s ' "$(basename "$folder")"
    done
}

rounds=$(count ROUNDS 5)
other_rounds=$(count OTHER_ROUNDS 1)
class_size=$(count CLASS 100)
baseline_size=$(count BASELINE_CLASS "$class_size")
baseline_size=$((baseline_size < class_size ? baseline_size : class_size))
jobs=$(count JOBS "$(nproc)")
labs=$(lab_names "${*:-${LABS:-02 04 10}}")
other_labs=$(lab_names "${OTHER_LABS:-$(remaining_labs)}")
read -ra parts <<<"${PARTS:-simulator first watch check class others}"
for part in "${parts[@]}"; do
    [[ $part =~ ^(simulator|first|watch|check|class|others)$ ]] ||
        refuse "PARTS takes simulator, first, watch, check, class and others, not '$part'."
done
clock=${CLOCK:-wall}
[[ $clock == wall || ($clock == cpu && ! ${parts[*]} =~ first|watch) ]] ||
    refuse "CLOCK takes wall, or cpu if PARTS leaves out first and watch."

work=$(mktemp -d)
trap 'stop_watch; rm -rf "$work"' EXIT

echo "$(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo), $(nproc) processors," \
    "load $(cut -d' ' -f1 /proc/loadavg) at the start."
echo "No two submissions have the same code. A ratio is clkit's $clock time over the script's."
echo "Memory is the peak sum of all processes' resident sets, sampled in a run of its own."
for part in "${parts[@]}"; do
    "bench_$part"
done
