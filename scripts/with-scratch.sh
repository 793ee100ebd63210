#!/bin/sh
# Runs a command with a temporary folder and a cache of kernels of its own, and then removes them.
# They are in memory if there is room, unless TMPDIR is set.
#
#     with-scratch.sh COMMAND...
set -eu

NEEDED_KIB=2000000

memory_will_do() {
    [ -w /dev/shm ] && ! grep -qs ' /dev/shm [^ ]* [^ ]*noexec' /proc/mounts &&
        [ "$(df -Pk /dev/shm | awk 'END { print $4 }')" -ge "$NEEDED_KIB" ]
}

if [ -z "${TMPDIR-}" ] && memory_will_do; then
    export TMPDIR=/dev/shm
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' HUP INT TERM
# As root, jobs run under other ids and must pass through it.
chmod 755 "$scratch"
TMPDIR=$scratch CLKIT_KERNEL_CACHE=$scratch/kernels "$@"
