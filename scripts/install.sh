#!/bin/sh
# Installs the built grader and the course under $DESTDIR$PREFIX, or removes them.
#
#     install.sh install|uninstall
#
# An installation lists the files and folders that it made, relative to PREFIX, and only those are
# ever removed. grader/course/course.c knows the same layout.
set -eu
umask 022

LIST=lib/clkit/installed.txt
LIST_HEADER='clkit installation, format 1'

fail() {
    echo "$1" >&2
    exit 1
}

stage() {
    mkdir -p "$1/bin" "$1/lib/clkit" "$1/share/man/man1" "$1/share/bash-completion/completions"
    scripts/copy-course.sh installation "$1/share/clkit"
    cp build/clkit "$1/bin/"
    cp -R build/probes "$1/lib/clkit/"
    build/clkit --manual >"$1/share/man/man1/clkit.1"
    cp scripts/completion.bash "$1/share/bash-completion/completions/clkit"
    chmod -R u+w,go-w,a+rX,a-s "$1"
}

# The files, then the folders that are not there yet, deepest first. A line "made-prefix" stands
# for one more level of PREFIX itself.
list_staged() {
    echo "$LIST_HEADER"
    find "$1" -type f -printf 'file %P\n'
    find "$1" -mindepth 1 -depth -type d -printf '%P\n' | while IFS= read -r folder; do
        case $folder in
        lib/clkit | lib/clkit/* | share/clkit | share/clkit/*) echo "folder $folder" ;;
        *) [ -d "$top/$folder" ] || echo "folder $folder" ;;
        esac
    done
    above=$top
    while [ ! -d "$above" ] && [ "$above" != "$destdir" ]; do
        echo made-prefix
        above=$(dirname "$above")
    done
}

listed() {
    printf '%s\n' "$list" | sed -n "s|^$1 ||p"
}

remove_listed() {
    list=$(cat "$top/$LIST")
    [ "$(head -n 1 "$top/$LIST")" = "$LIST_HEADER" ] ||
        fail "$top/$LIST is not a list that this version of clkit can read."
    ! { listed file && listed folder; } | grep -qE '^/|(^|/)\.\.(/|$)' ||
        fail "$top/$LIST is damaged: it names something outside $top."
    # The list goes last, so that a removal that failed can be tried again.
    listed file | grep -vxF "$LIST" | (cd "$top" && xargs -d '\n' rm -f --)
    rm "$top/$LIST"
    listed folder | (cd "$top" && xargs -r -d '\n' rmdir -- 2>/dev/null) || true
    above=$top
    for _ in $(printf '%s\n' "$list" | grep -x made-prefix); do
        rmdir "$above" 2>/dev/null || break
        above=$(dirname "$above")
    done
}

require_write_access() {
    nearest=$1
    while [ ! -e "$nearest" ]; do nearest=$(dirname "$nearest"); done
    [ -d "$nearest" ] || fail "$nearest is not a folder."
    [ -w "$nearest" ] || fail "You may not write to $nearest. Use sudo, or PREFIX=\"\$HOME/.local\"."
}

install_all() {
    for folder in bin lib/clkit share/clkit share/man/man1 share/bash-completion/completions; do
        require_write_access "$top/$folder"
    done
    [ -f "$top/$LIST" ] || [ ! -f "$top/share/clkit/VERSION" ] ||
        fail "$top/share/clkit holds a course that make install did not put there. Remove it first."
    staged=$(mktemp -d)
    trap 'rm -rf "$staged"' EXIT
    stage "$staged"
    # An older installation may hold labs and sources that have since gone.
    [ ! -f "$top/$LIST" ] || remove_listed
    touch "$staged/$LIST"
    list_staged "$staged" >"$staged/$LIST"
    mkdir -p "$top/lib/clkit"
    cp "$staged/$LIST" "$top/$LIST"
    # Folder by folder, since PREFIX's lib or share may be a link.
    find "$staged" -mindepth 1 -type d -printf '%P\0' | (cd "$top" && xargs -0 mkdir -p --)
    (cd "$staged" && find . -type f -print0 | xargs -0 cp --parents --remove-destination -t "$top")
    echo "Installed $top/bin/clkit."
    build/probes/driver toolchain >/dev/null 2>&1 ||
        echo "Its simulator needs clang and llvm-spirv. Run: scripts/install-packages.sh run" >&2
}

uninstall_all() {
    if [ ! -f "$top/$LIST" ]; then
        echo "make install has put nothing under $top."
        return
    fi
    require_write_access "$top/lib/clkit"
    remove_listed
    echo "Removed clkit from $top."
    for folder in "$top/lib/clkit" "$top/share/clkit"; do
        [ ! -d "$folder" ] || echo "Kept $folder, which holds files that clkit did not install."
    done
}

# Not every shell expands the tilde in `make PREFIX=~/.local`.
without_tilde() {
    case $1 in
    \~ | \~/*) printf '%s\n' "$HOME${1#?}" ;;
    *) printf '%s\n' "$1" ;;
    esac
}

cd "$(dirname "$0")/.."
prefix=$(without_tilde "${PREFIX-/usr/local}")
case $prefix in
/*) ;;
*) fail "PREFIX must be an absolute path, and \"$prefix\" is not." ;;
esac
destdir=${DESTDIR:+$(realpath -ms -- "$(without_tilde "$DESTDIR")")}
top=$(realpath -ms -- "$destdir$prefix")

case ${1-} in
install) install_all ;;
uninstall) uninstall_all ;;
*) fail "usage: install.sh install|uninstall" ;;
esac
