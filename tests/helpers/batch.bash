# Makes cases for the driver and runs them. Tests call these from a folder of their own.

# little_endian BYTES NUMBER...
little_endian() {
    local size=$1 number i escaped=''
    shift
    for number; do
        for ((i = 0; i < size; i++)); do
            printf -v escaped '%s\\x%02x' "$escaped" $((number >> 8 * i & 255))
        done
    done
    printf '%b' "$escaped"
}

# save_array FILE DESCR SHAPE NUMBER...   for types of four bytes
save_array() {
    local file=$1 header="{'descr': '$2', 'fortran_order': False, 'shape': ($3), }"
    shift 3
    {
        printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "$header"
        little_endian 4 "$@"
    } >"$file"
}

# shellcheck disable=SC2034 # for the tests
USUAL='global const int *in, global int *out, local int *scratch, uint n'

# The case that the kernels in right/ and mistakes/ take: 100 values, and 4 groups of 32.
make_usual_case() {
    local values=() i
    for ((i = 0; i < 100; i++)); do
        values+=($((i * 37 % 211)))
    done
    mkdir -p "$1/in"
    save_array "$1/in/in.npy" '<i4' 100, "${values[@]}"
    save_array "$1/in/n.npy" '<u4' '' 100
    printf '%s\n' 'global 128' 'local 32' 'input in' 'output out int 100' 'scratch scratch 128' \
        'scalar n' >"$1/launch.txt"
}

# plan NAME...   gives each kernel a copy of the usual case, in a folder of its name
plan() {
    local name
    : >plan.txt
    for name; do
        rm -rf "$name"
        cp -r "$PROBES/usual" "$name"
        echo "$name $name" >>plan.txt
    done
}

# plan_file FILE...   plans every kernel of the files
plan_file() {
    local names
    cat "$@" >kernel.cl
    mapfile -t names < <(sed -n 's/^kernel void \([a-z_0-9]*\).*/\1/p' kernel.cl)
    plan "${names[@]}"
}

launch() {
    "$PROBES/driver" simulate 30 120
}

# values FILE BYTES   prints the ints that end the file
values() {
    tail -c "$2" "$1" | od -An -v -td4 | xargs
}

# findings FILE   prints "KERNEL ID LINE OTHER_LINE: MESSAGE" for each
findings() {
    [ ! -e "$1" ] ||
        jq -r 'select(.event == "finding" and .kernel) |
            "\(.kernel) \(.id) \(.line // "-") \(.other_line // "-"): \(.message)"' "$1"
}

# Prints the findings of every planned run, and each ending but the usual one.
verdicts() {
    local name folder
    while read -r name folder; do
        findings "$folder/events.jsonl"
        sed "/^exit 0$/d; s/^/$name ends: /" "$folder/ending.txt"
    done <plan.txt
}
