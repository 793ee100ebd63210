#!/bin/sh
# Copies the course's sources to a new folder, with the labs as a student first sees them.
#
#     copy-course.sh FOLDER [PART...]    each PART is one more file or folder of the course's root
#
# Only what is named goes, since a course's folder may also hold students' work and grades.
set -eu

mkdir "$1"
copy=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."

fail() {
    echo "$1" >&2
    exit 1
}

list_part() {
    [ ! -e "$1" ] || find -H "$1" \( -name .git -o -name node_modules \) -prune -o \
        ! -type d ! -name '*~' ! -name '#*#' ! -name '.#*' ! -name '.*.sw?' ! -name '*.bak' \
        ! -name '*.orig' ! -name '*.rej' ! -name '*.o' ! -name .DS_Store -print0
}

# Any other file in a lab's folder could be somebody's answer.
list_lab() {
    [ -d "$1/.starter" ] || fail "$1 has no .starter folder; run: build/clkit audit --write-starters"
    ! grep -rqF '// SOLUTION BEGIN' "$1/.starter" || fail "$1/.starter holds an answer"
    list_part "$1/.starter"
    find -H "$1" -name '.?*' -prune -o ! -type d \( -name '*.png' -o -name '*.svg' -o -name '*.jpg' \
        -o -name '*.jpeg' -o -name '*.gif' \) -print0
    for file in "$1"/lab.ini "$1"/main.c "$1"/reference.c "$1"/Makefile "$1"/README.md "$1"/*.h \
        "$1"/*.cu "$1"/tools/*.c; do
        [ ! -f "$file" ] || printf '%s\0' "$file"
    done
}

list_all() {
    for part in VERSION LICENSE CHANGELOG.md Makefile README.md .clang-format common docs grader \
        harness scripts templates "$@"; do
        list_part "$part"
    done
    for manifest in labs/*/lab.ini; do
        [ ! -f "$manifest" ] || list_lab "${manifest%/*}"
    done
}

list_all "$@" >"$copy/.list"
xargs -0 cp --parents --dereference -t "$copy" <"$copy/.list"
rm "$copy/.list"
mkdir -p "$copy/labs"
chmod -R u+w,go-w,a+rX,a-s "$copy"
for starter in "$copy"/labs/*/.starter; do
    [ ! -d "$starter" ] || cp -Rp "$starter/." "$starter/.."
done
