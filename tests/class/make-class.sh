#!/usr/bin/env bash
# Makes a seeded, made-up class whose students hand in the given answers in untidy ways.
#
#     make-class.sh OUT N SEED LAB ANSWER...
#
# LAB is a lab's folder name, and each ANSWER is a folder that holds just the lab's editable files.
# OUT gets folders, canvas, moodle, blackboard and gradescope, each as a zip and unpacked, and three
# empty gradebooks, SYSTEM.csv. One line is printed for each student, with tabs between: their id in
# those five sources, the name of their answer's folder, and their kind of mess.
set -euo pipefail
export LC_ALL=C.UTF-8

if [ $# -lt 5 ] || [[ ! $2 =~ ^[1-9][0-9]*$ || ! $3 =~ ^[0-9]{1,9}$ ]]; then
    echo "usage: make-class.sh OUT N SEED LAB ANSWER..." >&2
    exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
count=$2 seed=$3 lab=$4
shift 4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

MESSES=(clean upper-case numbered dashed txt crlf bom utf-16 latin-1 deep mac clone twice course
    zip zip-in-zip tar.gz tar.bz2 tar.xz 7z)

# decoy FOLDER NAME: a file of the right name that is not the answer.
decoy() {
    mkdir -p "$1"
    echo "#error this is not the answer" >"$1/$2"
}

# place_file MESS FILE: puts one file of an answer into the current folder.
place_file() {
    local file=$2 name=${2##*/} folder
    case $1 in
    upper-case) cp "$file" "${name^^}" ;;
    numbered) cp "$file" "${name%.*} (1).${name##*.}" ;;
    dashed) cp "$file" "${name%.*}-2.${name##*.}" ;;
    txt) cp "$file" "$name.txt" ;;
    crlf) sed 's/$/\r/' "$file" >"$name" ;;
    bom) printf '\xef\xbb\xbf' | cat - "$file" >"$name" ;;
    utf-16) iconv -f UTF-8 -t UTF-16 "$file" >"$name" ;;
    latin-1) printf '// gr\xf6\xdfe\n' | cat "$file" - >"$name" ;;
    deep) mkdir -p "my work/作业" && cp "$file" "my work/作业" ;;
    mac) cp "$file" . && decoy __MACOSX "$name" && decoy . "._$name" ;;
    clone) cp "$file" . && decoy .git "$name" ;;
    twice) cp "$file" . && sed 's/$/\r/' "$file" >"${name%.*} - Copy.${name##*.}" ;;
    course)
        for folder in "labs/$lab/"{.starter,build} labs/99-other "solutions/$lab" .clkit tests; do
            decoy "course/$folder" "$name"
        done
        cp "$file" "course/labs/$lab"
        ;;
    *) cp "$file" . ;;
    esac
}

# pack NAME: replaces what the current folder holds by an archive of it.
pack() {
    bsdtar -caf "$work/$1" -- *
    rm -r -- *
    mv "$work/$1" .
}

# Every student with the same answer and mess shares one sample, which keeps a large class quick.
make_sample() (
    mkdir -p "$3" && cd "$3"
    for file in "$1"/*; do place_file "$2" "$file"; done
    case $2 in
    zip | tar.* | 7z) pack "work.$2" ;;
    zip-in-zip) pack inner.zip && pack outer.zip ;;
    esac
    # Canvas and Blackboard take no folders.
    if [ -n "$(find . -mindepth 1 -type d)" ]; then
        mkdir "$3.flat" && bsdtar -caf "$3.flat/upload.zip" .
    else
        cp -r . "$3.flat"
    fi
)

number=0
for answer; do
    answer=$(cd "$answer" && pwd)
    number=$((number + 1))
    echo "${answer##*/}" >>"$work/answers"
    for mess in "${MESSES[@]}"; do make_sample "$answer" "$mess" "$work/samples/$number/$mess"; done
done
cd "$work"
mkdir receipts
for file in "$answer"/*; do decoy earlier "${file##*/}"; done
find samples earlier -type f | sort >files
OUT=$out LC_ALL=C awk -v count="$count" -v seed="$seed" -v messes="${MESSES[*]}" -v lab="$lab" \
    -f "$here/class.awk"
for source in folders canvas moodle blackboard gradescope; do
    bsdtar -caf "$out/$source.zip" "@$source.mtree"
    mkdir "$out/$source"
    bsdtar -xf "$out/$source.zip" -C "$out/$source"
done
