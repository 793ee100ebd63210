#!/usr/bin/env bats
# clkit quiz. The answers here were worked out by hand.

bats_require_minimum_version 1.5.0

setup() {
    ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
    CLKIT=${CLKIT:-$ROOT/build/sanitized/clkit}
    cd "$BATS_TEST_TMPDIR" || return
}

# Each question of a key on a line, as "QUESTION => ANSWER".
answers() {
    sed -n 's/^<li>\(.*\)<p><strong>\(.*\)<\/strong>.*/\1 => \2/p' "$1" | sed 's/<[^>]*>//g'
}

# ask KINDS VALUES: a test on the kernel k, from the standard input, in one group of four.
ask() {
    cat >k.cl
    printf '[kernel k]\nfile = k.cl\nglobal = 4\nlocal = 4\nvalues = %s\nask = %s\n' "$2" "$1" >t.ini
    "$CLKIT" quiz --test t.ini --out quiz --seed 1 >/dev/null && answers quiz/keys/t.html
}

@test "values, races and guards have the answers that a person works out" {
    run -0 ask 'race guard local output variable' 'in=6 out=0,0,0' <<'END'
kernel void k(global const int *in, global int *out)
{
    local int cell[2][2];
    if (get_local_id(0) == 2)
        cell[1][0] = in[0] * 7;
    barrier(CLK_LOCAL_MEM_FENCE);
    int extra = get_local_id(0) / 3 * 50;
    if (get_local_id(0) < 3)
        out[get_local_id(0)] = get_local_id(0) == 1 ? cell[1][0] + 1 : extra;
}
END
    [[ ${lines[0]} == 'Without the barrier on line 6, which work-items race on cell[1][0]?'*'=> 1, 2' ]]
    [[ ${lines[1]} == 'Line 8 loses'*'write out out of range on line 9'*'=> 3' ]]
    [[ ${lines[2]} == 'What does cell[1][0] hold'*'first time (line 6)? => 42' ]]
    [[ ${lines[3]} == 'What does out[1] hold'*'=> 43' ]]
    [[ ${lines[4]} == *'of extra, declared on line 7, in work-item 3? => 50' ]]
    grep -qF '<code>in</code>: 4 ints; [0] = 6' quiz/sheets/t.html
    run -1 grep -E '<strong>|\b4[23]\b' <(sed -n '/<article>/,$p' quiz/sheets/t.html)
}

@test "a race names every reader, and not only the pair that the simulator met first" {
    run -0 ask race 'out=unset' <<'END'
kernel void k(global int *out)
{
    local int one;
    if (get_local_id(0) == 3) one = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = get_local_id(0) == 2 ? 0 : one;
}
END
    [[ $output == *'race on one?'*'=> 0, 1, 3' ]]
}

@test "three work-items that are 24 bytes apart touch two sectors" {
    run -0 ask 'who cost' 'out=0,0,0,0,0,0,0,0,0,0,0,0,0' <<'END'
kernel void k(global int *out)
{
    if (get_local_id(0) != 3) out[6 * get_local_id(0)] = 1;
}
END
    [[ ${lines[0]} == 'Which work-items write out on line 3'*'=> 0 to 2' ]]
    [[ ${lines[1]} == *'How many sectors'*'=> 2' ]]
}

@test "a count is asked about, since it is the same in any order" {
    run -0 ask local 'in=1,0,1,1 out=unset' <<'END'
kernel void k(global const int *in, global int *out)
{
    local int ones;
    if (get_local_id(0) == 0) ones = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&ones, in[get_local_id(0)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_local_id(0)] = ones;
}
END
    [[ $output == 'What does ones hold'*'second time (line 7)? => 3' ]]
}

@test "nothing is asked about a value that is raced, unset or left to the order of atomics" {
    run -2 ask output 'out=0' <<<'kernel void k(global int *out) { out[0] = get_local_id(0); }'
    [[ $output == *'t.ini:1: k has a fault (race-'* ]]
    run -2 ask output 'out=unset' <<<'kernel void k(global int *out) { local int a[4]; out[get_local_id(0)] = a[1]; }'
    run -2 ask output 'next=0 out=unset' <<<'kernel void k(global int *next, global int *out) { out[get_local_id(0)] = atomic_inc(next); }'
    [[ $output == *'allows a question of each kind: output'* ]]
    run -2 ask riddle 'out=0' <<<''
    [ ! -e quiz/sheets/t.html ]
}

@test "a class gets a sheet each, private keys, and a reason for each student without one" {
    lab=10-reduction
    for student in ada bob cy dee eve; do
        mkdir -p "graded/students/$student/$lab"
        cp "$ROOT/solutions/$lab/kernel.cl" "graded/students/$student/$lab"
        echo '{}' >"graded/students/$student/$lab/handin.json"
    done
    echo '{"format": 1}' >graded/clkit.json
    echo '/* </pre><script>alert(1)</script> */' >>"graded/students/ada/$lab/kernel.cl"
    cp "$ROOT/labs/$lab/.starter/kernel.cl" "graded/students/cy/$lab"
    echo 'oops' >>"graded/students/dee/$lab/kernel.cl"
    rm "graded/students/eve/$lab/kernel.cl"
    run -1 "$CLKIT" quiz 10 --from graded --out quiz --seed 1
    [[ $output == *'No sheet for cy: kernel.cl is the starter'* ]]
    [[ $output == *'No sheet for dee: kernel.cl does not compile'* ]]
    [[ $output == *'No sheet for eve: '*'Made sheets for 2 of 5 students'* ]]
    [ "$(stat -c %a quiz/keys)" = 700 ]
    [ "$(grep -c '<article>' "quiz/sheets/$lab.html")" -eq 2 ]
    [ "$(answers "quiz/keys/$lab/ada.html" | wc -l)" -eq 4 ]
    [ "$(answers "quiz/keys/$lab/ada.html")" != "$(answers "quiz/keys/$lab/bob.html")" ]
    grep -qF 'alert(1)' "quiz/sheets/$lab/ada.html"
    run -1 grep -rE '<script|<strong>' quiz/sheets

    mv "quiz/keys/$lab/bob.html" first.html
    "$CLKIT" quiz 10 --from "graded/students/bob/$lab" --out quiz
    cmp first.html "quiz/keys/$lab/bob.html"
}

@test "the test of week 7 can be made from the slides' examples" {
    "$CLKIT" quiz --test "$ROOT/slides/week-7-test.ini" --out quiz --seed 1
    [ "$(answers quiz/keys/week-7-test.html | wc -l)" -eq 14 ]
}
