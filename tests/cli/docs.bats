#!/usr/bin/env bats
# The manual keeps up with the product.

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

# shellcheck disable=SC2016 # the backticks are Markdown
@test "every link between pages leads somewhere" {
    local page target count=0
    for page in README.md docs/*.md labs/*/README.md; do
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || { echo "$page: $target" && return 1; }
            count=$((count + 1))
        done < <(sed '/^```/,/^```/d; /^    /d; s/`[^`]*`//g' "$page" |
            grep -o '\]([^)#]*[)#]' | sed 's/^..//; s/.$//' | grep -v '^http\|^$')
    done
    [ "$count" -gt 0 ]
}

@test "the README lists every lab" {
    for lab in labs/*/; do
        grep -qF "(${lab}README.md)" README.md
    done
}
