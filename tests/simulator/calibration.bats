#!/usr/bin/env bats
# The committed kernels, counts and figures must follow from one another. No test here needs a GPU.

load ../helpers/grader

calibrate() { PYTHONDONTWRITEBYTECODE=1 "$ROOT/scripts/calibration/calibrate.py" "$@"; }

refuses() {
    run calibrate report --kernels . --data .
    [ "$status" -eq 2 ]
    says "$1"
}

@test "the summary in docs/evidence.md and the README's figures are the data's" {
    local right error
    calibrate report >tables
    sed -n '/^## Summary/,/^## Pairs/p' tables | grep '^| ' >summary
    [ "$(wc -l <summary)" -eq 8 ]
    grep -A8 -xF "$(head -n 1 summary)" "$ROOT/docs/evidence.md" | grep '^| ' | diff summary -

    IFS='|' read -r _ _ _ right error _ < <(tail -n 1 summary)
    run tr -s ' \n' ' ' <"$ROOT/README.md"
    says "orders${right}"
    says "ratio is${error}times"
    says "$(grep -o 'NVIDIA H[0-9]*' tables)"
}

@test "the plot shows the data, and no others" {
    calibrate plot --check "$ROOT/docs/calibration.svg"
    cp "$ROOT"/scripts/calibration/data/*.csv .
    edit times.csv 's|^\(10-reduction/solution\),.*|\1,7|'
    run calibrate plot --check --data . "$ROOT/docs/calibration.svg"
    [ "$status" -eq 2 ]
    says "shows other data"
}

@test "the simulator still gives the committed counts" {
    calibrate count --data .
    diff "$ROOT/scripts/calibration/data/counts.csv" counts.csv ||
        complain "run make calibrate-docs, as docs/cost-model.md says"
}

@test "a wrong kernel is named and gets no row" {
    mkdir 10-reduction
    cp "$ROOT/solutions/10-reduction/kernel.cl" 10-reduction/right.cl
    sed 's/\] += scratch/] -= scratch/' 10-reduction/right.cl >10-reduction/subtracts.cl
    sed '/barrier(/d' 10-reduction/right.cl >10-reduction/races.cl
    run calibrate count --kernels . --data .
    [ "$status" -eq 1 ]
    says "10-reduction/subtracts: its output is wrong"
    says "10-reduction/races: the simulator finds"
    [ "$(grep -o '^10-reduction/[a-z]*' counts.csv | xargs)" = "10-reduction/right 10-reduction/solution" ]
}

# rows HEADING FIGURE...   for the solution and the kernels a, b, c and d, as a spreadsheet saves them
rows() {
    mkdir -p 13-matmul
    touch 13-matmul/{a,b,c,d}.cl
    printf '\xef\xbb\xbf# a card\r\nkernel,%s\r\n' "$1"
    printf '13-matmul/%s,%s\r\n' solution "$2" a "$3" b "$4" c "$5" d "$6"
}

@test "close pairs are left out, a tie is wrong, and points follow the lab's check" {
    rows ms 2 2 3 4 8 >times.csv
    rows cost 5 5 5 5000000000000 10 >counts.csv
    run calibrate report --kernels . --data .
    # The pairs' errors are b/a 1.5, c/a huge, d/a 2, d/b 1.33 and d/c huge.
    says "| **All** | 4 | 3 of 5 (60.0%) | 2.00 | 1 of 1 | 0 of 2 |"
    says "| 13-matmul/b | a | 1.50 | 1.00 |"

    rows cost 5 5 5000000000000 5 5000000000000 >counts.csv
    run calibrate report --kernels . --data .
    says "| 0 of 1 | 1 of 2 |"
}

@test "missing or faulty data is refused" {
    refuses "there is no times.csv"
    rows cost 1 2 3 4 5 >counts.csv
    rows ms 1 2 3 4 5 | grep -v /c, >times.csv
    refuses "13-matmul/c has no figure for ms"
    rows ms 1 2 fast 4 5 >times.csv
    refuses "'fast' is no figure for ms"
    rows ms 1 2 3 4 5 | tr , ';' >times.csv
    refuses "no column 'kernel' between commas"
}
