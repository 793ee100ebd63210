# Lists the cases of a lab.ini, the tasks' first, one a line:
#
#     task|kernel SECTION RECIPE CASE PROFILE [PARAMETER=NUMBER...]

{
    sub(/\r$/, "")
    sub(/[ \t];.*/, "")
}

/^[ \t]*([;#]|$)/ { next }

{ indent = match($0, /[^ \t]/) }

# A value goes on in lines that are indented deeper than its key.
key != "" && indent > key_indent {
    if (key == "case")
        parameters[count] = parameters[count] " " $0
    next
}

/^[^=]*\[.*\]/ {
    gsub(/^[^[]*\[|\].*/, "")
    kind = $1
    section = $1 " " $2
    recipes[section] = $2
    key = ""
    next
}

{
    value = substr($0, index($0, "=") + 1)
    sub(/=.*/, "")
    key = NF == 1 && $1 == "case" ? "counted-case" : $1
    key_indent = indent
}

key == "recipe" { recipes[section] = value }

key == "case" {
    count++
    kinds[count] = kind
    sections[count] = section
    names[count] = $2
    parameters[count] = value
}

function print_case(i,    words, word_count, w, profile, rest) {
    profile = "medium"
    word_count = split(parameters[i], words, /[ \t,]+/)
    for (w = 1; w <= word_count; w++) {
        if (words[w] ~ /^device=/)
            profile = substr(words[w], length("device=") + 1)
        else if (words[w] != "" && words[w] !~ /^kernel-limit=/)
            rest = rest " " words[w]
    }
    print sections[i], recipes[sections[i]], names[i], profile rest
}

END {
    for (i = 1; i <= count; i++)
        if (kinds[i] == "task")
            print_case(i)
    for (i = 1; i <= count; i++)
        if (kinds[i] == "kernel")
            print_case(i)
}
