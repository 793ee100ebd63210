# Compares two outputs of `images values`: first PoCL's, then the simulator's.

# PoCL 3.1 departs from the specification in three ways, which are left out. It takes the wrong
# layer with normalised coordinates, mangles lone halves, and gives 0 for a lacking alpha.
$1 ~ /-array\/.*(normal|repeat|mirror)/ || $1 ~ /^(a|r|rg)\/half\// {
    next
}

function is_lacking_alpha(field) {
    return $1 ~ /^rg?\// && $1 !~ /(writes|queries)$/ && (field - 3) % 4 == 3
}

NR == FNR {
    wanted[$1] = $0
    count++
    next
}

$1 in wanted {
    compared++
    if (split(wanted[$1], values) != NF)
        differs(NF)
    for (i = 3; i <= NF; i++) {
        if (is_lacking_alpha(i))
            continue
        if ($i !~ /^-?[0-9]/ || $i - values[i] > $2 || values[i] - $i > $2) {
            differs(i)
            break
        }
    }
}

function differs(field) {
    printf "%s: number %d is %s, and on PoCL %s\n", $1, field - 3, $field, values[field]
    failures++
}

END {
    printf "%d of %d lines compared, and %d differ\n", compared, count, failures
    exit count == 0 || compared != count || failures > 0
}
