#!/usr/bin/env bats
# docs/lab-ini.md names all that the parser accepts. The parser lists its choices when it refuses
# a word, so these tests feed it a wrong one in each place and look up what it offers.

load ../helpers/grader

# ask TEXT: has the parser read a lab.ini with TEXT in it, and leaves its list in $choices.
ask() {
    export CLKIT_COURSE=$PWD
    mkdir -p labs/01-asked
    printf '%s\n' '[lab]' 'format = 1' 'title = Asked' 'files = host.c kernel.cl' "$1" \
        '[kernel k]' 'case c = n=1' '[task t]' 'case c = n=1' >labs/01-asked/lab.ini
    clkit 2 audit 01
    choices=$(sed -En "s/.*unknown [a-z]+ 'nonsense'; (this section takes|the [a-z]+ are|[a-z-]+ has|use) //p" <<<"$output" |
        sed "s/ or an OpenCL.*//; s/ or / /; s/,//g")
    [ -n "$choices" ] || complain "expected a list of choices"
}

# The text below the heading that starts with $1, up to the next heading.
section() {
    awk -v heading="$1" '/^#+ / { sub(/^#+ `?/, ""); inside = index($0, heading) == 1 } inside' \
        "$ROOT/docs/lab-ini.md"
}

# documented TEXT: each of $choices starts a piece of code in TEXT.
documented() {
    local word
    for word in $choices; do
        grep -qE "\`\\[?${word}[]\` ]" <<<"$1" || complain "'$word' is not documented" || return
    done
}

check_of_kind() {
    printf '[check x]\nkind = %s\npoints = 100\n' "$1"
    if [[ $1 == kernel-* ]]; then echo 'kernel = k'; elif [ "$1" != manual ]; then echo 'task = t'; fi
}

@test "every section has a heading, and every key of it is described there" {
    ask '[nonsense]'
    documented "$(grep '^## ' "$ROOT/docs/lab-ini.md")"
    ask 'nonsense = 1'
    documented "$(section '[lab]')"
    for name in kernel task diagnosis; do
        ask "[$name x]"$'\nnonsense = 1'
        documented "$(section "[$name ")"
    done
}

@test "every kind of check has a heading, with its keys and rules" {
    ask "$(check_of_kind nonsense)"
    documented "$(grep '^### ' "$ROOT/docs/lab-ini.md")"
    for kind in $choices; do
        ask "$(check_of_kind "$kind")"$'\nnonsense = 1'
        documented "$(section '[check ' && section "$kind")"
        [[ $choices == *rules* ]] || continue
        ask "$(check_of_kind "$kind")"$'\nrules = nonsense'
        documented "$(section "$kind")"
    done
}

@test "every device and measure is described" {
    ask $'[task x]\ncase c = device=nonsense'
    documented "$(section Cases)"
    ask "$(check_of_kind host-count)"$'\nmeasure = nonsense'
    documented "$(section host-count)"
    ask $'[check right]\nkind = kernel-output\nkernel = k\npoints = 1\n'"$(
        check_of_kind kernel-count)"$'\ncase = c\nneeds = right\nmeasure = nonsense'
    documented "$(cat "$ROOT/docs/cost-model.md")"
}

@test "a key that the page lacks would be caught" {
    choices='title colour'
    run documented "$(section '[lab]')"
    [ "$status" -eq 1 ]
    says "'colour' is not documented"
}
