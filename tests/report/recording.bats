#!/usr/bin/env bats
# The data behind the trace page (docs/probes.md), against values that are worked out by hand.
# shellcheck disable=SC2016 # jq has variables of its own

load ../helpers/grader

# trace_of [CASE]: traces the kernel on standard input.
trace_of() {
    use_tiny_course
    [ -z "${1:-}" ] || edit "$DEVICE_LAB/lab.ini" "s/^case n8 = .*/case n8 = $1/"
    answer 2-on-device work
    cat >work/kernel.cl
    clkit 0 trace 2 --from work --seed 1
}

# changes NAME VALUE: each change as its line, part, lanes and values.
changes() {
    traced ". as \$t | [.changes[] | \$t.variables[.[1]] as \$v | select(\$v.name == \"$1\")
        | [\$t.moves[.[0]][2], \$v.parts[.[2]]] + .[3:]]" "$2"
}

@test "a branch, a loop, a helper, a struct, a vector and a pointer have their values" {
    trace_of <"$ROOT/tests/report/recorded.cl"
    traced '[.moves[] | select(.[2] >= 17 and .[2] <= 21) | [.[2], .[4]]]' \
        '[[17,"ff"],[18,"7"],[19,"ff"],[20,"ff"],[21,"b6"],[20,"b6"],[21,"24"],[20,"24"]]'
    changes side '[[18,"","7",0,-1,-2]]'
    changes sum '[[19,"","ff",0],[21,"","b6",4294967294],[21,"","24",4294967292]]'
    changes k '[[20,"","ff",0],[20,"","b6",1],[20,"","24",2]]'
    changes a '[[7,"","ff",0,1,2,3,4,5,6,7],[7,"","ff",10]]'
    changes b '[[9,"","ff",-1,0,1,2,3,4,5,6],[9,"","ff",9]]'
    traced '[.scopes[] | select(.depth == 1) | [.function, .call]]' '[["less_one",22],["less_one",23]]'
    traced '[.variables[] | select(.name == "r") | .type, .parts]' '["record",[".whole",".small",".pair[0]",".pair[1]"]]'
    traced '[.changes[] | select(.[2] == 1 and .[4] == 250) | .[4:]] | unique' '[[250,251,252,253,254,255,0,1]]'
    changes v '[[28,".x","ff","0","1","2","3","4","5","6","7"],[28,".y","ff","0.1"],[29,".x","fe","0.5","1","1.5","2","2.5","3","3.5"]]'
    changes to '[[30,"","ff","y","y + 1","y + 2","y + 3","y + 4","y + 5","y + 6","y + 7"]]'
    # Work-item 2 stores what it loaded on lines 25 and 32, and nothing from line 27.
    traced '.accesses as $a | .feeds[2][2:] | map($a[.] | [.[1], .[6]])' '[[8,25],[8,32]]'
    traced '.moves[-1]' '[0,0,33,0,"ff",2]'
}

@test "raced, unset and stray values are told apart, and each fault has its move" {
    trace_of <<'KERNEL'
kernel void twice(global const int *x, global int *y)
{
    local uint cells[9], count;
    int i = get_global_id(0);
    int early = cells[(i + 1) % 8];
    cells[i] = x[i + 7];
    if (i == 0)
        count = 10;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&count, i);
    cells[i] = early;
    if (i < 6)
        y[i] = early;
}
KERNEL
    traced '[.arrays[] | .type]' '["int","int","uint","uint"]'
    traced '.arrays[1].states' '"xxxxxxuu"'
    traced '.steps[-1].raced' '[[[0,32]],[]]'
    traced '[.accesses[] | select(.[3] == 2) | .[9][:2]]' '["0a","0b","0d","10","14","19","1f","26"]'
    traced '[.requests[] | select(.[4] == 6 and .[1] == 0) | .[7:][] | .[4] // 0]' '[0,1,1,1,1,1,1,1]'
    traced '.moves as $m | [.faults[] | [.id[:4], $m[.move][2]]] | sort' '[["out-",6],["race",6]]'
}

@test "a large launch is cut, and keeps the group of its fault" {
    trace_of n=40960 <<'KERNEL'
kernel void twice(global const int *x, global int *y)
{
    size_t i = get_global_id(0);
    y[i] = 2 * x[i == 30000 ? 50000 : i];
}
KERNEL
    traced '.moves[.faults[0].move][0] * .local[0] + .faults[0].item' 30000
    traced '[.cut, .groups[0], (.groups | length) < .global[0] / .local[0]]' '[true,0,true]'
    [ "$(wc -c <trace.html)" -lt 3000000 ]
}

@test "small numbers give way when they hide the fault" {
    trace_of <<<'kernel void twice(global const int *x, global int *y) { y[get_global_id(0)] = (short)(2 * x[get_global_id(0)]); }'
    never_says "made small"
    never_says "no diagnoses"
}

@test "every lab's default page is whole, and under 3 MB" {
    for kernel in "$ROOT"/solutions/*/kernel.cl; do
        lab=$(basename "$(dirname "$kernel")")
        grep -q '^\[kernel ' "$ROOT/labs/$lab/lab.ini" || continue
        clkit 0 trace "$lab" --from "$(dirname "$kernel")" --seed 1 \
            --kernel "$(sed -n 's/^\[kernel \(.*\)\]/\1/p' "$ROOT/labs/$lab/lab.ini" | head -1)"
        traced '[.cut, (.changes | length > 0)]' '[false,true]'
        [ "$(wc -c <trace.html)" -lt 3000000 ]
    done
}
