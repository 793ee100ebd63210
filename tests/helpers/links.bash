# shellcheck shell=bash disable=SC2016 # the backticks are Markdown

# Checks every page of the course in the current folder, except the templates.
links_lead_somewhere() {
    local page target count=0
    while read -r page; do
        while read -r target; do
            [ -e "$(dirname "$page")/$target" ] || { echo "$page: $target" && return 1; }
            count=$((count + 1))
        done < <(sed '/^```/,/^```/d; /^    /d; s/`[^`]*`//g' "$page" |
            grep -o '\]([^)#]*[)#]' | sed 's/^..//; s/.$//' | grep -v '^http\|^$')
    done < <(find . \( -name '.?*' -o -name build -o -name node_modules -o -name templates \) -prune \
        -o -name '*.md' -print)
    [ "$count" -gt 20 ]
}
