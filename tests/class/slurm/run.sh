#!/bin/sh
# Runs slurm.bats on a private Slurm. Namespaces cut it off from every network, and end all of its
# processes when the tests end. Where that cannot be had the tests are skipped, but not for root in CI.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
PATH=$PATH:/usr/sbin:/sbin

cannot() {
    echo "The Slurm tests need $1."
    [ "${CI-}" != true ] || [ "$(id -u)" != 0 ] || exit 1
    echo "They are skipped."
    exit 0
}

is_installed() {
    for program in slurmctld slurmd sbatch ip; do
        command -v "$program" >/dev/null || return 1
    done
}

namespaces="--net --uts --pid --mount-proc --kill-child"
[ "$(id -u)" = 0 ] || namespaces="--map-current-user --keep-caps $namespaces"
# shellcheck disable=SC2086 # each option is a word
unshare $namespaces true 2>/dev/null || cannot "namespaces, and this user may not make them"
is_installed || "$here/../../../scripts/install-packages.sh" slurm || true
is_installed || cannot "Slurm and iproute2, and those could not be installed"

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'exit 1' INT TERM
# shellcheck disable=SC2086
unshare $namespaces "$here/cluster.sh" "$folder" bats --tap "$@" "$here/slurm.bats"
