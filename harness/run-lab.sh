#!/bin/sh
# `make run` and `make debug` for one lab:  run-lab.sh run|debug BUILD_FOLDER
#
# lab.mk passes RUNS, TASK, CASE, KERNEL, DEVICE, SEED and SOURCE in the environment. Each run
# gets a folder in BUILD_FOLDER/cases, which holds its case and a copy of kernel.cl and its headers.
set -fu

mode=$1
build=$2
: "${RUNS=}" "${TASK=}" "${CASE=}" "${KERNEL=}" "${DEVICE=}" "${SEED:=1}" "${SOURCE:=.}"

# PoCL 7 declares OpenCL 1.2's image functions only with this macro.
export POCL_EXTRA_BUILD_FLAGS="-D__opencl_c_images=1${POCL_EXTRA_BUILD_FLAGS:+ $POCL_EXTRA_BUILD_FLAGS}"

refuse() {
    printf '%s\n' "$1" >&2
    exit 2
}

# copy_includes FILE FOLDER: what that file of SOURCE includes, from beside it or from SOURCE itself.
copy_includes() (
    sed -n 's/^[^#]*#[[:space:]]*include[[:space:]]*["<]\([^">/][^">]*\)[">].*/\1/p' "$SOURCE/$1" |
        while IFS= read -r name; do
            path=$(printf '/%s\n' "$(dirname "$1")/$name" |
                sed -e :a -e 's,/\./,/,;ta' -e 's,/[^/.][^/]*/\.\./,/,;ta' -e 's,^/,,')
            [ -f "$SOURCE/$path" ] || path=$name
            case /$path in */../*) continue ;; esac
            if [ -f "$SOURCE/$path" ] && [ ! -e "$2/$path" ]; then
                mkdir -p "$(dirname "$2/$path")" && cp "$SOURCE/$path" "$2/$path" &&
                    copy_includes "$path" "$2"
            fi
        done
)

# list_kernels FIELD: for each [kernel] of lab.ini, its `recipe`, or its first `case` as a run.
list_kernels() {
    tr -d '\r' <lab.ini | awk -v field="$1" '
        { sub(/^[ \t]+/, ""); value = $0; sub(/^[^=]*=[ \t]*/, "", value); sub(/[ \t]+$/, "", value) }
        /^\[/ { gsub(/[][]/, ""); kernel = tolower($1) == "kernel" ? $2 : "" }
        kernel == "" || tolower($0) !~ "^" field "[ \t=]" || seen[kernel]++ { next }
        { gsub(/device=[^ \t,]*/, "", value); gsub(/[ \t,]+/, ",", value); print kernel ":" value }'
}

recipe_of() {
    recipe=$([ -f main.c ] || list_kernels recipe | sed -n "s/^$1://p")
    echo "${recipe:-$1}"
}

# make_case RUN FOLDER
make_case() {
    rm -rf "$2" && mkdir -p "$2" || return
    if [ -n "$CASE" ]; then
        cp -R "$build/saved-case/." "$2" && rm -rf "$build/saved-case" "$2/out" || return
    else
        parameters=$(printf '%s\n' "$1" | sed -e 's/^[^:]*:\{0,1\}//' -e 's/,/ /g')
        # shellcheck disable=SC2086 # each parameter is a word
        "$build/reference" make "$(recipe_of "${1%%:*}")" "$SEED" "$2" $parameters || return
    fi
    if [ -f "$SOURCE/kernel.cl" ]; then
        cp -f "$SOURCE/kernel.cl" "$2" && copy_includes kernel.cl "$2"
    fi
}

# start TASK FOLDER [WRAPPER...]
start() (
    task=$1
    cd "$2" || exit
    shift 2
    if [ -n "$KERNEL" ] || [ "$kind" = kernel ]; then
        exec "$@" ../../../../probes/driver run "$task" . ${DEVICE:+"$DEVICE"}
    fi
    exec "$@" ../../lab ${DEVICE:+--device "$DEVICE"} "$task" .
)

# run_and_compare TASK FOLDER
run_and_compare() {
    start "$1" "$2" || {
        echo "WRONG the program ended with status $?"
        return 1
    }
    "$build/reference" compare "$2"
}

# debug TASK FOLDER
debug() {
    if [ -z "$KERNEL" ]; then
        start "$1" "$2" gdb --quiet --args
        return
    fi
    # PoCL runs a kernel as ordinary code. These keep its lines and its source for gdb.
    export POCL_EXTRA_BUILD_FLAGS="$POCL_EXTRA_BUILD_FLAGS -g -cl-opt-disable"
    export POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES=1
    export POCL_MAX_PTHREAD_COUNT=1 POCL_CACHE_DIR="$PWD/$2/cache"
    echo "Type run. On PoCL, gdb then stops in $KERNEL."
    echo "It may print a kernel's variables wrongly. To see them, use clkit trace."
    start "$1" "$2" gdb --quiet -ex "set breakpoint pending on" -ex "break $KERNEL" --args
}

kind=task
variable=TASK
if [ ! -f main.c ]; then
    kind=kernel
    variable=KERNEL
    RUNS=$(list_kernels case | paste -s -d ' ' -)
    KERNEL=${KERNEL:-$TASK}
    TASK=$KERNEL
elif [ -n "$KERNEL" ]; then
    [ -f "$CASE/launch.txt" ] ||
        refuse "KERNEL needs CASE=folder, a kernel's case that 'clkit check --save' wrote."
    TASK=$KERNEL
fi

if [ "$mode" = debug ]; then
    [ -n "$TASK" ] || refuse "Name the $kind to debug: make debug $variable=name. The runs are: $RUNS"
    command -v gdb >/dev/null || refuse "gdb is not installed: sudo apt-get install gdb"
fi

if [ -n "$CASE" ]; then
    [ -n "$TASK" ] || refuse "CASE needs $variable=name too, to say which $kind the case is for."
    [ -d "$CASE/in" ] || refuse "$CASE is not a saved case: it has no folder named in."
    # Set it aside first, since it may be the very folder that this run replaces.
    rm -rf "$build/saved-case" && cp -R "$CASE/." "$build/saved-case" || exit
    RUNS=$TASK
fi

status=0
count=0
found=no
for run in $RUNS; do
    count=$((count + 1))
    name=${run%%:*}
    [ "${TASK:-$name}" = "$name" ] || continue
    found=yes
    folder=$build/cases/$count-$name
    printf '== %s (%s)\n' "$run" "$folder"
    if ! make_case "$run" "$folder"; then
        status=1
    elif [ "$mode" = debug ]; then
        debug "$name" "$folder"
        exit
    else
        run_and_compare "$name" "$folder" || status=1
    fi
done

[ "$found" = yes ] || refuse "There is no run of the $kind \"$TASK\". The runs are: $RUNS"
exit "$status"
