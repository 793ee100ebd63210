#!/usr/bin/env bats
# The manual keeps up with the product.

load ../helpers/links

setup() {
    cd "$BATS_TEST_DIRNAME/../.." || return
}

@test "docs/diagnoses.md is what make docs would write" {
    build/clkit explain --markdown | diff docs/diagnoses.md -
}

@test "every diagnosis that a mistake names is in docs/diagnoses.md" {
    local id count=0
    while read -r id; do
        grep -qx "### $id" docs/diagnoses.md || { echo "$id is not listed" && return 1; }
        count=$((count + 1))
    done < <(sed -n 's/^Diagnosis: *//p' solutions/*/mistakes/*.patch | tr -s ' ,' '\n' | sort -u)
    [ "$count" -ge 35 ]
}

@test "every link between pages leads somewhere" {
    links_lead_somewhere
}

@test "the README lists every lab" {
    for lab in labs/*/; do
        grep -qF "(${lab}README.md)" README.md
    done
}
