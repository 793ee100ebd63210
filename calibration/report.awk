# Prints, as Markdown, how well the model's cost and PoCL's time put variants in the device's order.
# A pair counts if it is of one lab and its times differ by GAP or more. A tie is wrong.

function judge(slow, fast,    key) {
    key = lab[slow]
    pairs[key]++
    pairs[use[key]]++
    if (need(slow, "pocl") > need(fast, "pocl")) {
        right[key, "pocl"]++
        right[use[key], "pocl"]++
    }
    if (need(slow, "cost") > need(fast, "cost")) {
        right[key, "cost"]++
        right[use[key], "cost"]++
    } else {
        misses = misses sprintf("| %s | %s | %s | %.2f | %.2f |\n", key, name[slow], name[fast],
                                ratio(slow, fast, "device"), ratio(slow, fast, "cost"))
    }
}

function ratio(a, b, key) {
    return need(a, key) / need(b, key)
}

function share(key, by) {
    if (!pairs[key])
        return "none"
    return sprintf("%d (%.0f%%)", right[key, by], 100 * right[key, by] / pairs[key])
}

function put_share(label, key) {
    printf "| %s | %d | %s | %s |\n", label, pairs[key], share(key, "cost"), share(key, "pocl")
}

function put_shares(    i) {
    print "| Labs | Pairs | Model right | PoCL right |\n|---|--:|--:|--:|"
    put_share("**All held out**", "held-out")
    put_share("All fitted", "fitted")
    for (i = 1; i <= lab_count; i++)
        put_share(labs[i] ", " use[labs[i]], labs[i])
}

function put_variants(    v) {
    print "| Lab | Variant | Device, ms | Model's cost | PoCL, ms |\n|---|---|--:|--:|--:|"
    for (v = 1; v <= variants; v++)
        printf "| %s | %s | %.3f | %d | %.1f |\n", lab[v], name[v], need(v, "device"),
               need(v, "cost"), need(v, "pocl")
}

END {
    GAP = 1.5
    for (a = 1; a <= variants; a++)
        for (b = 1; b <= variants; b++)
            if (lab[a] == lab[b] && ratio(a, b, "device") >= GAP)
                judge(a, b)
    printf "- Device: %s\n- PoCL: %s\n\n", title["device"], title["pocl"]
    put_shares()
    print "\nThe pairs that the model gets wrong, with the slower variant's figure over the faster's:\n"
    print "| Lab | Slower | Faster | Time | Cost |\n|---|---|---|--:|--:|\n" misses
    put_variants()
}
