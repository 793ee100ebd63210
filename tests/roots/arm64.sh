#!/bin/sh
# Runs a shell command as root in an emulated arm64 Debian 13 that has clkit's packages.
#
#     arm64.sh FOLDER COMMAND    the machine has a copy of FOLDER as /mnt, and no network
#
# The system is made once, in $ROOTS/arm64. Its packages are unpacked by this machine, since dpkg
# is slow under emulation. KERNEL=16k boots the kernel with 16 KiB pages.
set -eu

HERE=$(cd "$(dirname "$0")" && pwd)
ROOTS=${ROOTS:-$HERE/../../build/roots}

fail() {
    echo "arm64.sh: $1" >&2
    exit 2
}

make_system() {
    [ ! -d "$system" ] || return 0
    rm -rf "$system.new"
    mkdir -p "$system.new"
    cp "$HERE/../../scripts/install-packages.sh" "$HERE/unpack-arm64.sh" "$system.new"
    SUITE=trixie "$HERE/root.sh" --with "$system.new" /mnt/unpack-arm64.sh >"$system.log" 2>&1 ||
        fail "could not unpack the packages; see $system.log"
    mv "$system.new" "$system"
}

# make_disk FOLDER COMMAND
make_disk() {
    cp -al "$system/root" "$work/root"
    cp -a "$1/." "$work/root/mnt"
    printf '%s\n' "$2" >"$work/root/job.sh"
    install -m 755 "$HERE/fixtures/arm64-init.sh" "$work/root/init"
    mkfs.ext4 -q -d "$work/root" -O ^has_journal "$work/disk" 6G >/dev/null
}

# The processor has no pointer authentication or SVE, which are slow to emulate. Its clock counts a
# nanosecond an instruction, so the grader's limits on time are met as on a real, slow machine.
boot() {
    qemu-system-aarch64 -machine virt -cpu neoverse-n1 -icount shift=0,sleep=off -m 4G \
        -nographic -nic none -no-reboot \
        -kernel "$system/kernel-$KERNEL" -initrd "$system/initrd-$KERNEL" -append "quiet panic=-1" \
        -drive "file=$work/disk,format=raw,if=virtio,cache=unsafe" </dev/null
}

KERNEL=${KERNEL:-4k}
[ $# -eq 2 ] || fail "usage: arm64.sh FOLDER COMMAND"
[ -d "$1" ] || fail "$1 is not a folder"
[ "$KERNEL" = 4k ] || [ "$KERNEL" = 16k ] || fail "KERNEL is 4k or 16k"
command -v qemu-system-aarch64 >/dev/null || fail "install qemu-system-arm first"
mkdir -p "$ROOTS"
ROOTS=$(realpath "$ROOTS")
export ROOTS
system=$ROOTS/arm64
make_system

work=$(mktemp -d "$ROOTS/machine.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
make_disk "$1" "$2"
boot | tee "$work/console"
grep -q '^arm64.sh: status 0' "$work/console"
