#!/usr/bin/env bats
# The tutorial in docs/writing-labs.md is enough to write a lab: this follows it and nothing else.

load ../helpers/grader

# Prints the tutorial as a shell script. An `sh` block is run. A block after "Replace `FILE`:" or
# "Add to `FILE`:" goes into that file. Each line of a `text` block must have been printed.
# shellcheck disable=SC2016 # the backticks are Markdown
script_of() {
    awk '
        !inside && /^## / { is_tutorial = $0 == "## Your first lab" }
        !is_tutorial { next }
        !inside && /^```/ {
            inside = 1
            split(lead, words, "`")
            ending = "END_OF_BLOCK"
            if ($0 == "```sh") { print "{"; ending = "} >printed || { cat printed; exit 1; }" }
            else if ($0 == "```text") print "expect <<\\" ending
            else if (lead ~ /^Replace `.*`:$/) print "test -f " words[2] "; cat >" words[2] " <<\\" ending
            else if (lead ~ /^Add to `.*`:$/) print "test -f " words[2] "; cat >>" words[2] " <<\\" ending
            else { print "line " NR ": the page does not say what this block is for" >"/dev/stderr"; exit 1 }
            next
        }
        inside && /^```$/ { inside = 0; lead = ""; print ending; next }
        inside { print; next }
        NF { lead = $0 }
        BEGIN { print "expect() { while IFS= read -r line; do grep -qxF -- \"$line\" printed; done; }" }
    ' "$1"
}

@test "the tutorial's blocks and commands alone make a lab that passes its audit" {
    mkdir labs "$SCRATCH/bin"
    ln -s "$ROOT/build/clkit" "$SCRATCH/bin/clkit"
    export CLKIT_COURSE=$PWD
    script_of "$ROOT/docs/writing-labs.md" >"$SCRATCH/tutorial.sh"
    run env PATH="$SCRATCH/bin:$PATH" sh -ex "$SCRATCH/tutorial.sh"
    [ "$status" -eq 0 ] || complain "a step of the tutorial failed"

    run cat printed
    matches 'ok mistakes/zero-ends [0-9]+ ends-fade'
    matches 'ok mutants/kernel.cl:blur:[^ ]* caught'
    says ' 0 failed'
    never_says reverse
    [ ! -e grader ]
}
