#!/bin/sh
# Installs the packages that are missing, and is silent when none is.
#
#     install-packages.sh GROUP...    GROUP is run, test, browser, slides, fuzz, slurm, portability, calibration or lint
set -fu

# Stands for clang-N and llvm-spirv-N, until the package lists say which N there is.
PAIR=clang+llvm-spirv
OLDEST_LLVM=14
NEWEST_LLVM=40

# One package a line: its name on Debian and Ubuntu, then the signs by which to know it on other
# systems. A sign is a program, a header, "icd" for any OpenCL driver, or "zones" for time zones.
packages_in() {
    case $1 in
    run)
        echo "gcc cc
libc6-dev stdio.h
make make
pkg-config pkg-config
ocl-icd-opencl-dev CL/cl.h
pocl-opencl-icd icd
$PAIR
spirv-headers spirv/unified1/spirv.h
libjansson-dev jansson.h
libcsv-dev csv.h
nettle-dev nettle/sha2.h
libseccomp-dev seccomp.h
libarchive-dev archive.h
libyaml-dev yaml.h
libpng-dev png.h
libxml2-dev xml2-config
patch patch
binutils addr2line"
        ;;
    test)
        echo "check check.h
bats bats
jq jq
libxml2-utils xmllint
yq yq
git git
dpkg-dev cc
libarchive-tools bsdtar
tmux tmux
tzdata zones
libclblast-dev clblast_c.h
python3-numpy python3
clangd clangd
gdb gdb"
        ;;
    browser)
        echo "chromium chromium
chromium-driver chromedriver
nodejs node"
        ;;
    slides)
        echo "nodejs node
npm npm"
        ;;
    fuzz)
        echo "clang clang"
        # Older releases have libFuzzer in clang's own packages.
        if has_apt && apt-cache show libclang-rt-dev >/dev/null 2>&1; then
            echo "libclang-rt-dev clang"
        fi
        ;;
    slurm)
        echo "slurmctld slurmctld
slurmd slurmd
slurm-client sbatch
munge munged
iproute2 ip"
        ;;
    portability)
        echo "mesa-opencl-icd icd"
        ;;
    calibration)
        echo "python3-numpy python3
python3-matplotlib python3"
        ;;
    lint)
        echo "clang clang
clang-format clang-format
clang-tidy clang-tidy
node-typescript tsc
shellcheck shellcheck
flake8 flake8
mypy mypy"
        ;;
    *) return 1 ;;
    esac
}

usage() {
    echo "usage: install-packages.sh GROUP...   where GROUP is run, test, browser, slides, fuzz, slurm, portability, calibration or lint" >&2
    exit 2
}

has_program() {
    command -v "$1" >/dev/null 2>&1
}

has_apt() {
    has_program apt-get && has_program dpkg-query
}

has_header() {
    printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | cc -E - >/dev/null 2>&1
}

has_driver() {
    [ -n "${OCL_ICD_VENDORS-}${OCL_ICD_FILENAMES-}$(ls /etc/OpenCL/vendors 2>/dev/null)" ]
}

# Newest first.
llvm_versions() {
    version=$NEWEST_LLVM
    while [ "$version" -ge "$OLDEST_LLVM" ]; do
        echo "$version"
        version=$((version - 1))
    done
}

has_pair() {
    for version in $(llvm_versions); do
        has_program "clang-$version" && has_program "llvm-spirv-$version" && return
    done
    ! has_apt && has_program clang && has_program llvm-spirv
}

# PoCL's library depends on one clang, so that one costs no download.
version_that_pocl_brings() {
    for library in $(apt-cache depends --important pocl-opencl-icd 2>/dev/null); do
        case $library in libpocl*) apt-cache depends --important "$library" ;; esac
    done | while read -r _ package; do
        case $package in clang-[0-9]*) echo "${package#clang-}" ;; esac
    done
}

# A translator reads only the bitcode of its own version.
offered_pair() {
    offered=$(apt-cache pkgnames llvm-spirv- 2>/dev/null)
    for version in $(version_that_pocl_brings) $(llvm_versions); do
        [ "$version" -ge "$OLDEST_LLVM" ] || continue
        case $offered in *"llvm-spirv-$version"*) ;; *) continue ;; esac
        if apt-get install --simulate "clang-$version" "llvm-spirv-$version" >/dev/null 2>&1; then
            echo "clang-$version llvm-spirv-$version"
            return
        fi
    done
    return 1
}

# Puts real names in place of $PAIR in $missing. It fails if apt offers none.
name_pair() {
    case $missing in *"$PAIR"*) ;; *) return 0 ;; esac
    pair=$(offered_pair) && missing=${missing%%"$PAIR"*}$pair${missing#*"$PAIR"}
}

# is_installed PACKAGE SIGN...
is_installed() {
    if [ "$1" = "$PAIR" ]; then
        has_pair
        return
    elif has_apt; then
        case $(dpkg-query -W -f '${Status}' "$1" 2>/dev/null) in
        *"ok installed"*) return 0 ;;
        *) return 1 ;;
        esac
    fi
    shift
    for sign; do
        case $sign in
        icd) has_driver ;;
        zones) [ -d /usr/share/zoneinfo ] ;;
        *.h) has_header "$sign" ;;
        *) has_program "$sign" ;;
        esac || return 1
    done
}

missing_in() {
    packages_in "$1" | while read -r package signs; do
        # shellcheck disable=SC2086 # each sign is a word
        is_installed "$package" $signs </dev/null || printf ' %s' "$package"
    done
}

# switch_off_new_services [sudo]: Debian starts what it installs, but the tests run their own Slurm.
# A service that was here before is left alone.
switch_off_new_services() {
    for package in $missing; do
        case $package in
        slurmctld | slurmd | munge)
            { "$@" update-rc.d "$package" disable && "$@" service "$package" stop; } >/dev/null ||
                echo "Could not switch off the service $package, which clkit does not need." >&2
            ;;
        esac
    done
}

# install_missing [sudo]
install_missing() {
    # A new machine has no package lists yet. One stale source need not stop the install.
    "$@" apt-get update -qq || echo "apt-get update failed; trying the lists that are here." >&2
    name_pair || {
        echo "apt offers no clang-N with an llvm-spirv-N, for any N from $OLDEST_LLVM." >&2
        return 1
    }
    # shellcheck disable=SC2086 # each package is a word
    "$@" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing ||
        return
    switch_off_new_services "$@"
}

[ $# -gt 0 ] || usage
missing=
for group; do
    packages_in "$group" >/dev/null || {
        echo "There is no group of packages named \"$group\"." >&2
        usage
    }
    missing=$missing$(missing_in "$group")
done
[ -n "$missing" ] || exit 0

if ! has_apt; then
    echo "This system has no apt. Install what Debian and Ubuntu call:$missing" >&2
    exit 1
elif [ "$(id -u)" = 0 ]; then
    echo "Installing:$missing"
    install_missing
elif has_program sudo; then
    name_pair
    echo "Some packages are missing. Running: sudo apt-get install$missing"
    install_missing sudo
elif name_pair; then
    echo "Some packages are missing, and there is no sudo. As root, run: apt-get install$missing" >&2
    exit 1
else
    echo "Some packages are missing, and there is no sudo. As root, run: sh $0 $*" >&2
    exit 1
fi || {
    echo "Could not install:$missing" >&2
    exit 1
}
