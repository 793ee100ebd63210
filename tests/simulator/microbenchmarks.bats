#!/usr/bin/env bats
# The cost model's constants must follow from the committed measurements. No test here needs a GPU.

load ../helpers/grader

BENCHMARKS=$ROOT/scripts/calibration/microbenchmarks

constants() { "$BENCHMARKS/constants.py" "$@"; }

# refused SED-SCRIPT MESSAGE
refused() {
    cp "$BENCHMARKS/results.csv" .
    edit results.csv "$1"
    run constants results.csv
    [ "$status" -eq 2 ]
    says "$2"
    never_says "#define"
}

@test "gpu.h is what the committed results give, also with CRLF and a byte-order mark" {
    constants "$BENCHMARKS/results.csv" | diff "$ROOT/grader/simulator/cost/gpu.h" -
    sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$BENCHMARKS/results.csv" >saved.csv
    constants saved.csv | diff "$ROOT/grader/simulator/cost/gpu.h" -
}

@test "the committed results are of the whole plan" {
    awk -v OFS=, 'NF == 5 && !/^#/ { $1 = $1; print }' "$BENCHMARKS/plan.txt" >planned
    [ -s planned ]
    grep -v '^#\|^kernel,' "$BENCHMARKS/results.csv" | cut -d, -f1-5 | diff planned -
}

@test "a constant is the slope of its times, without the launch's fixed time" {
    # 1 ms for each 1,000 steps at 2,000 MHz.
    sed 's/^# mhz: .*/# mhz: 2000/; s/^\(fma_chain,alone,32,1,3,1\),.*/\1,1000,8,9,10,0/' \
        "$BENCHMARKS/results.csv" >results.csv
    run constants results.csv
    says "#define GPU_ARITHMETIC_LATENCY 2000.0"
}

@test "results that are incomplete or make no sense are refused" {
    refused '/^float_sqrt,/d' "it has no run of float_sqrt"
    refused '/^float_sqrt,/p' "it has 2 runs of float_sqrt"
    refused '/^# units/d' "it does not give 'units'"
    refused 's/^\(float_sqrt,.*\),0$/\1,fast/' "is not a number"
    refused 's/^\(fma_chain,alone,32,1,3,1\),.*/\1,1000,2,2,2,0/' "fma_chain do not grow evenly"
}

@test "every kernel of the plan exists" {
    local file
    for file in arithmetic memory groups atomics; do
        cat "$BENCHMARKS/prelude.cl" "$BENCHMARKS/$file.cl"
    done | cpp -P -w - | grep -o 'kernel void [a-z_0-9]*' | cut -d' ' -f3 | sort -u >kernels
    (echo link_words && awk 'NF == 5 && !/^#/ { print $1 }' "$BENCHMARKS/plan.txt") | sort -u | diff kernels -
}
