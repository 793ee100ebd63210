# shellcheck shell=bash disable=SC2016 # the backticks are Markdown

# Checks the manual and the handouts of the course in the current folder.
links_lead_somewhere() {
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
