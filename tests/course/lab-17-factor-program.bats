#!/usr/bin/env bats
# The program that lab 17's `make factor` builds, from the solution, on published factors.

setup_file() {
    WORK=$(mktemp -d)
    export WORK
    local root="$BATS_TEST_DIRNAME/../.." copy="$WORK/a course"
    mkdir -p "$copy/labs"
    cp -R "$root/common" "$root/harness" "$copy"
    cp -R "$root/labs/17-mersenne" "$copy/labs"
    cp -R "$root/solutions/17-mersenne" "$copy/answer"
    make -s -C "$copy/labs/17-mersenne" factor SOURCE=../../answer
    export FACTOR="$copy/build/labs/17-mersenne/factor"
    export POCL_CACHE_DIR="$WORK/cache" OCL_DEVICE=portable
}

teardown_file() { rm -rf "$WORK"; }

@test "it finds each published factor" {
    while read -r p k q; do
        run "$FACTOR" "$p" $((k > 1000 ? k - 1000 : 1)) $((k + 1000))
        echo "$output"
        [ "$status" -eq 0 ]
        [ "${lines[0]}" = "2^$p - 1 has the factor $q (k = $k)" ]
        [[ ${lines[1]} == "1 prime factor among "* ]]
    done <<'END'
23 1 47
41 163 13367
59 1525 179951
67 1445580 193707721
67 5685360129 761838257287
101 36793758459 7432339208719
103 12379533 2550183799
211 142826910980660780 60272956433838849161
50804297 1777608657747 180620316395899877719
50752613 48930580734708 4966709655787781584009
51219499 2425900736757245 248506840720873947040511
END
}

@test "it searches bit levels, and prints no product of factors" {
    # 1103 * 2089 divides 2^29 - 1 too, and passes the sieve.
    run "$FACTOR" --bits 29 0 22
    [ "$output" = "2^29 - 1 has the factor 233 (k = 4)
2^29 - 1 has the factor 1103 (k = 19)
2^29 - 1 has the factor 2089 (k = 36)
3 prime factors among 72315 candidates" ]
    run "$FACTOR" --bits 29 11 12
    [ "${lines[0]}" = "2^29 - 1 has the factor 2089 (k = 36)" ]
    run "$FACTOR" --bits 101 1 5
    [ "$output" = "0 prime factors among 0 candidates" ]
}

@test "a range includes both ends, and may end just inside a second batch" {
    run "$FACTOR" 29 4 36
    [ "${lines[3]}" = "3 prime factors among 33 candidates" ]
    run "$FACTOR" 29 5 35
    [ "${lines[1]}" = "1 prime factor among 31 candidates" ]
    run "$FACTOR" 103 $((12379533 - 4194304)) 12379533
    [ "${lines[0]}" = "2^103 - 1 has the factor 2550183799 (k = 12379533)" ]
}

@test "bad arguments are refused, with the cause" {
    while IFS='|' read -r arguments message; do
        # shellcheck disable=SC2086 # each argument is a word
        run "$FACTOR" $arguments
        echo "$arguments: $output"
        [ "$status" -eq 2 ]
        [[ $output == *"$message"* ]]
    done <<'END'
2 1 10|P must be an odd prime
1 1 10|P must be an odd prime
3215031751 1 10|P must be an odd prime
4294967311 1 10|below 2^32
23 0 10|FROM_K must be at least 1
23 10 9|FROM_K must not be above TO_K
23 -1 9|FROM_K must be a whole number
23 1 1e6|TO_K must be a whole number
23 1 99999999999999999999|TO_K is too large
23 1 9223372036854775808|the last k is 9223372036854775807
4294967291 1 140737488519169|the range is too large
--bits 50752613 79 81|TO must be at most 80
--bits 23 70 71|the range is too large
--bits 23 8 8|FROM must be below TO
--bits 23 8|usage:
23|usage:
END
}
