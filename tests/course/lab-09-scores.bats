#!/usr/bin/env bats
# Lab 09 is graded on counts: transposes that all give the right answer must not score alike.

load ../helpers/grader

# score FOLDER STATUS: grades it and sets $points.
score() {
    clkit "$2" check --all 09 --from "$1" --seed 1
    matches 'Score: ([0-9]+)/100'
    points=${BASH_REMATCH[1]}
}

@test "strided writes, an unpadded tile and a padded tile get rising scores, the last 100" {
    answer 09-transpose strided strided-writes
    score strided 1
    says "PASS kernel-outputs"
    says "scattered-stores"
    local strided=$points

    answer 09-transpose unpadded unpadded-tile
    score unpadded 1
    says "PASS coalesced-stores"
    says "FAIL bank-conflicts"
    local unpadded=$points

    answer 09-transpose padded
    score padded 0

    [ "$strided" -lt "$unpadded" ]
    [ "$unpadded" -lt "$points" ]
    [ "$points" -eq 100 ]
}

@test "a swizzled tile scores 100 too" {
    answer 09-transpose swizzled
    patch -s -p1 -d swizzled <"$ROOT/solutions/09-transpose/alternatives/xor-swizzle.patch"
    score swizzled 0
    [ "$points" -eq 100 ]
}
