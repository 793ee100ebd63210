#!/usr/bin/env bats
# scripts/install-packages.sh, on a PATH that holds only mocks, so that nothing gets installed.

setup() {
    script="$BATS_TEST_DIRNAME/../../scripts/install-packages.sh"
    bin=$(mktemp -d)
    ln -s "$(command -v env)" "$bin/env"
    touch "$bin/calls"
    mock id 'echo 0'
    mock apt-get "echo \"apt-get \$*\" >>'$bin/calls'"
    mock sudo "printf 'sudo ' >>'$bin/calls'; exec \"\$@\""
    mock dpkg-query 'echo install ok installed'
    mock clang-15 :
    mock llvm-spirv-15 :
}

teardown() {
    rm -rf "$bin"
}

mock() {
    printf '#!/bin/sh\n%s\n' "$2" >"$bin/$1"
    chmod +x "$bin/$1"
}

# dpkg has never heard of jq, and remembers a patch that was removed.
lack_jq_and_patch() {
    mock dpkg-query 'case "$*" in
        *" jq") exit 1 ;;
        *" patch") echo deinstall ok config-files ;;
        *) echo install ok installed ;;
    esac'
}

# offer POCLS_CLANG TRANSLATOR...: a new system, whose lists name these only after an update.
offer() {
    rm -f "$bin/llvm-spirv-15"
    : >"$bin/calls"
    mock apt-cache "read -r _ <'$bin/calls' || exit 100
        case \"\$*\" in
        depends*pocl-opencl-icd) printf 'pocl-opencl-icd\n  Depends: libpocl2t64\n' ;;
        depends*libpocl2t64) printf 'libpocl2t64\n  Depends: libclang-cpp9\n  Depends: clang-$1\n' ;;
        pkgnames*) printf 'llvm-spirv-%s\n' ${*:2} ;;
        esac"
}

install_packages() {
    env PATH="$bin" "$script" "$@"
}

@test "with everything there it is silent and needs no privilege" {
    mock id 'echo 1000'
    run install_packages run test lint
    [ "$status" -eq 0 ]
    [ -z "$output" ]
    [ ! -s "$bin/calls" ]
}

@test "root installs only what is missing, without sudo" {
    lack_jq_and_patch
    run install_packages run test
    [ "$status" -eq 0 ]
    [ "$(cat "$bin/calls")" = "apt-get update -qq
apt-get install -y -qq --no-install-recommends patch jq" ]
}

@test "a user sees the command, which runs under sudo, for the named group alone" {
    lack_jq_and_patch
    mock id 'echo 1000'
    run install_packages test
    [ "$status" -eq 0 ]
    [[ $output == *"sudo apt-get install jq" ]]
    grep -qx 'sudo apt-get install .*recommends jq' "$bin/calls"
}

@test "a user without sudo is told what root must run" {
    lack_jq_and_patch
    mock id 'echo 1000'
    rm "$bin/sudo"
    run install_packages run
    [ "$status" -eq 1 ]
    [[ $output == *"As root, run: apt-get install patch" ]]
    [ ! -s "$bin/calls" ]
}

@test "the translator matches the clang that PoCL brings, and else is the newest" {
    offer 18 18 19
    install_packages run
    grep -qx 'apt-get install .*recommends clang-18 llvm-spirv-18' "$bin/calls"
    offer 11 11 14 15
    install_packages run
    grep -qx 'apt-get install .*recommends clang-15 llvm-spirv-15' "$bin/calls"
    offer 20 14 19 21
    install_packages run
    grep -qx 'apt-get install .*recommends clang-21 llvm-spirv-21' "$bin/calls"
}

@test "a translator whose clang has left the archive is passed over" {
    offer 20 19 21
    mock apt-get "echo \"apt-get \$*\" >>'$bin/calls'; case \"\$*\" in *clang-21*) exit 100 ;; esac"
    install_packages run
    grep -qx 'apt-get install .*recommends clang-19 llvm-spirv-19' "$bin/calls"
}

@test "a clang and a translator of two versions are no pair" {
    offer 11 11
    mock llvm-spirv-14 :
    run install_packages run
    [ "$status" -eq 1 ]
    [[ $output == *"apt offers no clang-N with an llvm-spirv-N"* ]]
}

@test "with no lists and no sudo, root is told to run the script" {
    offer 18 18
    mock id 'echo 1000'
    rm "$bin/sudo"
    run install_packages run
    [ "$status" -eq 1 ]
    [[ $output == *"As root, run: sh $script run" ]]
}

@test "a failed update is survived, and a failed install is not" {
    lack_jq_and_patch
    mock apt-get 'case "$*" in update*) exit 100 ;; esac'
    run install_packages run
    [ "$status" -eq 0 ]
    mock apt-get 'exit 100'
    run install_packages run
    [ "$status" -eq 1 ]
    [[ $output == *"Could not install: patch" ]]
}

@test "without apt it looks for programs and headers, and lists what is missing" {
    rm "$bin/apt-get" "$bin/dpkg-query"
    mock bats :
    mock tmux :
    mock bsdtar :
    mock xmllint :
    mock gdb :
    mock clangd :
    mock python3 :
    mock git :
    mock yq :
    mock cc 'exit 1'
    run install_packages test
    [ "$status" -eq 1 ]
    [[ $output == *"call: check jq libclblast-dev" ]]

    mock jq :
    mock cc :
    run install_packages test
    [ "$status" -eq 0 ]
    [ -z "$output" ]
}

@test "services that come with new packages are switched off, and no others" {
    mock dpkg-query 'case "$*" in *" slurmd") exit 1 ;; *) echo install ok installed ;; esac'
    mock update-rc.d "echo \"update-rc.d \$*\" >>'$bin/calls'"
    mock service "echo \"service \$*\" >>'$bin/calls'"
    run install_packages slurm
    [ "$status" -eq 0 ]
    [ "$(grep -v ^apt-get "$bin/calls")" = "update-rc.d slurmd disable
service slurmd stop" ]
}

@test "a wrong group is refused before anything is installed" {
    lack_jq_and_patch
    run install_packages run tests
    [ "$status" -eq 2 ]
    [[ $output == *'"tests"'* ]]
    [ ! -s "$bin/calls" ]
    run install_packages
    [ "$status" -eq 2 ]
}
