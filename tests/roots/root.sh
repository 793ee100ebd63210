#!/bin/sh
# Runs a shell command as root in a throw-away copy of a bare Debian system.
#
#     root.sh [--with FOLDER] COMMAND    the copy sees FOLDER, and may write to it, as /mnt
#
# The bare system is made once, with debootstrap, in $ROOTS (build/roots). The copies share the
# packages that apt downloads. SUITE and MIRROR choose the release and where it comes from.
set -eu

ROOTS=${ROOTS:-$(dirname "$0")/../../build/roots}
SUITE=${SUITE:-trixie}

fail() {
    echo "root.sh: $1" >&2
    exit 2
}

# It gets its name only when it is whole, so an interrupted run is made again.
make_bare_root() {
    [ ! -d "$ROOTS/$SUITE" ] || return 0
    command -v debootstrap >/dev/null || fail "install debootstrap first"
    echo "Making a bare Debian $SUITE in $ROOTS" >&2
    rm -rf --one-file-system "$ROOTS/$SUITE.new"
    # debootstrap cannot take a path with a space, so it sees the folder under another name.
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount sh -c 'mount --bind "$0" /mnt && exec debootstrap --variant=minbase "$@"' \
        "$ROOTS" "$SUITE" "/mnt/$SUITE.new" ${MIRROR:+"$MIRROR"} >"$ROOTS/$SUITE.log" 2>&1 ||
        fail "debootstrap failed; see $ROOTS/$SUITE.log"
    mv "$ROOTS/$SUITE.new" "$ROOTS/$SUITE"
}

# The mounts and the processes end with the namespaces, before the copy is removed.
run_in_copy() {
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare --mount --pid --fork --kill-child sh -ec '
        mount --bind "$0" "$0"
        mount -t proc proc "$0/proc"
        mount --rbind /sys "$0/sys"
        mount --rbind /dev "$0/dev"
        [ -z "$1" ] || mount --bind "$1" "$0/mnt"
        exec chroot "$0" env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root \
            DEBIAN_FRONTEND=noninteractive sh -ec "$2"' "$copy" "$shared" "$1"
}

# Links, not a shared folder: apt locks its cache, and two copies may run at once.
link_packages() {
    find "$1" -maxdepth 1 -name '*.deb' -exec cp -ln -t "$2" {} + || true
}

clean_up() {
    link_packages "$copy/var/cache/apt/archives" "$ROOTS/packages"
    rm -rf --one-file-system "$copy"
}

shared=
if [ "${1-}" = --with ] && [ $# -ge 2 ]; then
    [ -d "$2" ] || fail "$2 is not a folder"
    shared=$(realpath "$2")
    shift 2
fi
[ $# -eq 1 ] || fail "usage: root.sh [--with FOLDER] COMMAND"
[ "$(id -u)" = 0 ] || fail "run this as root"

mkdir -p "$ROOTS/packages"
ROOTS=$(realpath "$ROOTS")
(
    flock 9
    make_bare_root
) 9>"$ROOTS/lock"

copy=$(mktemp -d "$ROOTS/copy.XXXXXX")
trap clean_up EXIT
trap 'exit 130' INT TERM
cp -a "$ROOTS/$SUITE/." "$copy"
# The copy reaches the network as this machine does, which may be through a proxy with its own
# certificate.
cp /etc/hosts /etc/resolv.conf "$copy/etc/"
[ ! -d /usr/local/share/ca-certificates ] || cp -R /usr/local/share/ca-certificates "$copy/usr/local/share/"
link_packages "$ROOTS/packages" "$copy/var/cache/apt/archives"
run_in_copy "$1"
