#!/usr/bin/env bats
# The advice of clkit count, on right kernels that are each slow for one known reason.
# shellcheck disable=SC2154 # Bats sets $output

load ../helpers/grader

# advised LAB SED-SCRIPT: counts the lab's solution with that edit.
advised() {
    rm -rf mine
    answer "$1" mine
    edit mine/kernel.cl "$2"
    clkit 0 count "$1" --from mine --case speed --format json
}

# blames ID LIMIT TEXT: the first advice, whose line has that text. LIMIT is a regular expression.
blames() {
    local id limit line
    read -r id limit line < <(jq -r '.cases[0].advice[0] | "\(.id) \(.limit) \(.line)"' <<<"$output")
    output=$(jq '.cases[0] | {advice, totals}' <<<"$output")
    [[ $id == "$1" && $limit =~ ^time-($2)$ && $(sed -n "${line}p" mine/kernel.cl) == *"$3"* ]] ||
        complain "expected $1 on the line with $3"
}

@test "a stencil with no local memory is limited by its requests" {
    advised 08-local-memory '/^ *tile\[/d; /barrier(/d
        s/sum += tile.*/sum += in[i + k - radius];/
        s/int sum = 0;/&\
        if (i < radius || i + radius >= n)\
            for (uint k = 0; k <= 2 * radius; k++)\
                sum += value_or_zero(in, i + k - radius, n);\
        else/'
    blames repeated-loads 'cache|latency' 'sum += in['
}

@test "a remainder or pow in the inner loop is slow math" {
    advised 08-local-memory 's/tile\[lid + k\]/tile[(uint)(lid + k) % (uint)(size + 2 * radius)]/'
    blames slow-math slow-math 'sum +='
    advised 13-matmul 's/sum += a_tile\[y\]\[i\]/sum += pow(a_tile[y][i], (float)(k > 0))/'
    blames slow-math slow-math 'pow('
}

@test "a private array that is indexed at run time is named" {
    advised 08-local-memory 's/int sum = 0;/int sum = 0, window[64];/
        s/sum += tile\[lid + k\];/window[(lid + k) \& 63] = tile[lid + k];\
        for (uint k = 0; k <= 2 * radius; k++)\
            sum += window[(lid + k) \& 63];/'
    blames private-array-in-memory private 'window['
}

@test "a barrier for each row of a tile is named" {
    advised 13-matmul '/^ *a_tile\[y\]\[x\] = /d
        s/^ *b_tile\[y\]\[x\] = .*/for (size_t turn = 0; turn < TILE; turn++) {\
            if (y == turn) {\
                a_tile[y][x] = value_or_zero(a, m, k, row, start + x);\n&\n}\
            barrier(CLK_LOCAL_MEM_FENCE);\n}/'
    blames too-many-barriers 'barriers|latency' 'barrier('
}

@test "a tile that is loaded against the grain, or by one row of work-items, is named" {
    advised 13-matmul '
        s/^ *a_tile\[y\]\[x\] = .*/a_tile[x][y] = value_or_zero(a, m, k, row - y + x, start + y);/
        s/^ *b_tile\[y\]\[x\] = .*/b_tile[x][y] = value_or_zero(b, k, n, start + x, column - x + y);/'
    blames scattered-loads cache 'matrix['
    advised 13-matmul '/^ *a_tile\[y\]\[x\] = /d
        s/^ *b_tile\[y\]\[x\] = .*/for (size_t r = 0; y == 0 \&\& r < TILE; r++) {\
            a_tile[r][x] = value_or_zero(a, m, k, row + r, start + x);\
            b_tile[r][x] = value_or_zero(b, k, n, start + r, column);\n}/'
    blames serial-work 'barriers|latency' 'matrix['
}

@test "a compare-and-swap loop on one local cell is blamed for its retries" {
    cat >swap.cl <<'END'
kernel void reduce_sum(global const int *in, global int *partial, local int *scratch, uint n)
{
    const int mine = get_global_id(0) < n ? in[get_global_id(0)] : 0;
    if (get_local_id(0) == 0)
        scratch[0] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int guess = 0, seen; (seen = atomic_cmpxchg(scratch, guess, guess + mine)) != guess;)
        guess = seen;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        partial[get_group_id(0)] = scratch[0];
}
END
    advised 10-reduction $'1r swap.cl\nd'
    blames atomic-retries 'atomics|barriers|latency' atomic_cmpxchg
}

@test "global atomics for half of a histogram's counts are named" {
    advised 11-histogram 's/atomic_inc(&group_bins\[data\[i\]\]);/if (data[i] % 2)\n&\
        else\natomic_inc(\&bins[data[i]]);/'
    blames too-many-atomics atomics 'atomic_inc(&bins'
}

@test "clkit count leads with its advice, and fits a screen" {
    clkit 0 count 10 --from "$ROOT/solutions/10-reduction"
    [[ ${lines[0]} == "kernel reduce_sum, case speed "* && ${lines[1]} == "  Limit: "* ]]
    matches "Try: .* Gain: .* Cost: Your cost, [0-9]+, is [0-9.]+ times the solution's [0-9]+, and"
    says "kernel-tree longest-chain"
    never_says load-sectors
    [ "$(wc -l <<<"$output")" -le 24 ]
}
