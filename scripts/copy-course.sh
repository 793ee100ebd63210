#!/bin/sh
# Copies the files of grader/ship/files.def to a new folder, with the labs as a student first sees
# them.
#
#     copy-course.sh installation|tarball FOLDER    only the tarball holds the solutions
set -eu
export LC_ALL=C

fail() {
    echo "$1" >&2
    exit 1
}

case ${1-} in
installation) is_tarball=false ;;
tarball) is_tarball=true ;;
*) fail "usage: copy-course.sh installation|tarball FOLDER" ;;
esac
mkdir "$2"
copy=$(cd "$2" && pwd)
cd "$(dirname "$0")/.."
root=$PWD

# patterns GROUP...
patterns() {
    for group; do
        sed -n "s/^SHIP($group, \"\(.*\)\").*/\1/p" "$root/grader/ship/files.def"
    done
}

# list_files GROUP...: those in the current folder, without what editors and compilers leave behind.
list_files() {
    for path in $(patterns "$@"); do
        [ ! -e "$path" ] || echo "$path"
    done | xargs -r -d '\n' sh -c 'find -H "$@" \( -name .git -o -name node_modules \) -prune -o \
        ! -type d ! -name "*~" ! -name "#*#" ! -name ".#*" ! -name ".*.sw?" ! -name "*.bak" \
        ! -name "*.orig" ! -name "*.rej" ! -name "*.o" ! -name .DS_Store -print' -
}

is_left_out() {
    [ -f "$1" ] && [ ! -f ".starter/$1" ] && ! echo "$files" | grep -qxF -- "$1"
}

# Adds to the list $files each header that a file in it includes, until there are no more.
add_headers() {
    for header in *.h; do
        is_left_out "$header" || continue
        if $is_tarball || echo "$files" | xargs -d '\n' grep -ah '^[^/]*include' | grep -qF "\"$header\""; then
            files=$(printf '%s\n' "$files" "$header")
            add_headers
        fi
    done
}

list_pictures() {
    patterns PICTURE | xargs -I {} find . -name '.?*' -prune -o ! -type d -iname {} -printf '%P\n' |
        while IFS= read -r picture; do
            if $is_tarball || grep -qsF -e "($picture" -e "(./$picture" README.md; then echo "$picture"; fi
        done
}

# Without a byte-order mark and CRLF.
text_of() {
    [ ! -f "$1" ] || sed '1s/^\xef\xbb\xbf//; s/\r$//' "$1"
}

cut_fences() {
    sed -E '/^\s*\/\/ SOLUTION BEGIN\s*$/,/^\s*\/\/ SOLUTION END\s*$/{
        /^\s*\/\/>/!d; s/^\s*\/\/> ?$//; s/^(\s*)\/\/> ?/\1/; }'
}

# check_starter LAB FILE: as grader/ship/sources.c does, refuses to pass over an edit.
check_starter() {
    stored=$(text_of "$1/.starter/$2")
    in_place=$(text_of "$1/$2")
    answer=solutions/${1#labs/}/$2
    cut=$(text_of "$answer" | cut_fences)
    [ ! -f "$answer" ] || [ "$in_place" != "$cut" ] || return 0
    why=
    # Whoever has tried a lab must still be able to install.
    if $is_tarball && [ -f "$1/$2" ] && [ "$in_place" != "$stored" ] && [ "$in_place" != "$(text_of "$answer")" ] &&
        ! grep -qF '// SOLUTION BEGIN' "$1/$2"; then
        way="copy it to the lab's .starter/"
        [ ! -f "$answer" ] || way="make the change in $answer and run 'clkit audit --write-starters ${1#labs/}'"
        why="$1/$2 differs from its starter, and could be an answer. If it is the new starter, $way."
        why="$why If it is an answer, run 'clkit reset ${1#labs/}', which keeps a copy."
    elif [ -f "$answer" ] && [ "$cut" != "$stored" ]; then
        why="$answer no longer gives the lab's starter."
        why="$why To ship the solution's, run 'clkit audit --write-starters ${1#labs/}'."
    elif [ "$in_place" = "$stored" ]; then
        return 0
    fi
    [ -z "$why" ] || [ "${CLKIT_STARTERS-}" = stored ] ||
        fail "$why To ship .starter/ as it is, set CLKIT_STARTERS=stored."
    echo "Took $1/$2 from .starter/, and passed over an edit." >&2
}

list_lab() (
    [ -d "$1/.starter" ] || fail "$1 has no .starter folder; run: build/clkit audit --write-starters"
    ! grep -rqF '// SOLUTION BEGIN' "$1/.starter" || fail "$1/.starter holds an answer"
    for starter in "$1"/.starter/*; do
        name=${starter##*/}
        [ ! -f "$1/$name" ] || check_starter "$1" "$name"
    done
    cd "$1"
    files=$(
        list_files LAB_NEEDS CASE_NEEDS HOST_NEEDS LAB | while IFS= read -r file; do
            [ -f ".starter/$file" ] || echo "$file"
        done
        find -H .starter -maxdepth 1 \( -name '*.[ch]' -o -name '*.cl' -o -name '*.md' -o -name '*.cpp' -o -name Makefile \)
    )
    add_headers
    for header in *.h; do
        ! is_left_out "$header" || echo "Left out $1/$header. If answers need it, include it in host.h." >&2
    done
    { echo "$files" && list_pictures; } | while IFS= read -r file; do echo "$1/$file"; done
)

list_all() {
    list_files GRADER_NEEDS GRADER PAGE INSTALLED
    ! $is_tarball || list_files INSTRUCTORS
    for manifest in labs/*/lab.ini; do
        [ ! -f "$manifest" ] || list_lab "${manifest%/*}"
    done
}

# A symbolic link could lead into solutions/. A path that goes through one is not its real path.
drop_symbolic_links() {
    xargs -d '\n' realpath -m --relative-to=. -- <"$1" | sort -u >"$1.real"
    comm -23 "$1" "$1.real" | sed 's/.*/Left out &, which is reached through a symbolic link./' >&2
    comm -12 "$1" "$1.real" >"$1.kept"
    mv "$1.kept" "$1"
    rm "$1.real"
}

# A page's link to a file that stayed behind becomes plain text.
drop_dead_links() {
    grep '\.md$' "$1" | xargs -r -d '\n' grep -oH '](\([A-Za-z0-9_./-]*\)[)#]' | sed 's/.$//' |
        while IFS= read -r link; do
            page=${link%:](*}
            target=${link##*:](}
            path=./$page
            path=${path%/*}/$target
            [ ! -e "$path" ] || [ -e "$copy/$path" ] ||
                sed -Ei "s|\[([^]]*)\]\($target(#[^)]*)?\)|\1|g" "$copy/$page"
        done
}

list=$copy/.list
list_all >"$list"
sort -u -o "$list" "$list"
$is_tarball || drop_symbolic_links "$list"
xargs -d '\n' cp --parents --dereference -t "$copy" -- <"$list"
mkdir -p "$copy/labs"
chmod -R u+w,go-w,a+rX,a-s "$copy"
for starter in "$copy"/labs/*/.starter; do
    [ ! -d "$starter" ] || cp -Rp "$starter/." "$starter/.."
done
$is_tarball || drop_dead_links "$list"
rm "$list"
