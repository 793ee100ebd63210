#!/bin/sh
# Prints the patch that turns a solution into the edited copy of it in FOLDER. DESCRIPTION says
# what the change is. A mistake also names each DIAGNOSIS that it must get.
set -eu

if [ $# -lt 2 ]; then
    echo "usage: $0 solutions/NN-name FOLDER [DESCRIPTION [DIAGNOSIS...]]" >&2
    exit 2
fi
solution=$1
edited=$2
shift 2

refuse() {
    printf '%s: %s\n' "$0" "$1" >&2
    exit 2
}

print_diffs() {
    for path in "$solution"/*.c "$solution"/*.h "$solution"/*.cl; do
        file=${path##*/}
        if [ -f "$solution/$file" ] && [ -f "$edited/$file" ]; then
            # diff exits with 1 when the files differ.
            diff -U2 --strip-trailing-cr --label "a/$file" --label "b/$file" -- \
                "$solution/$file" "$edited/$file" || [ $? -eq 1 ] || exit 2
        fi
    done
}

for folder in "$solution" "$edited"; do
    [ -n "$(find -H "$folder" -maxdepth 1 \( -name '*.[ch]' -o -name '*.cl' \) 2>/dev/null)" ] ||
        refuse "there is no C file, header or kernel file in $folder"
done
diffs=$(print_diffs)
[ -n "$diffs" ] || refuse "nothing in $edited differs from the solution"
! printf '%s\n' "$diffs" | grep -q '^Binary files' ||
    refuse "a file in $edited is not plain text; save it as UTF-8"

if [ $# -gt 0 ]; then
    printf '%s\n' "$1"
    shift
    [ $# -eq 0 ] || printf 'Diagnosis: %s\n' "$@"
    echo
fi
printf '%s\n' "$diffs"
