# Prints, as Markdown, how well the model's cost and PoCL's time put variants in the device's order.
# A pair counts if it is of one heat and its times differ by GAP or more. A tie is wrong.

function score(slow, fast, by,    is_right) {
    is_right = need(slow, by) > need(fast, by)
    pairs[heat[slow], by]++
    pairs[set[slow], by]++
    right[heat[slow], by] += is_right
    right[set[slow], by] += is_right
    return is_right
}

function judge(slow, fast) {
    if (ran_on_pocl(slow) && ran_on_pocl(fast))
        score(slow, fast, "pocl")
    if (!score(slow, fast, "cost"))
        misses = misses sprintf("| %s | %s | %s | %.2f | %.2f |\n", heat[slow], name[slow], name[fast],
                                ratio(slow, fast, "device"), ratio(slow, fast, "cost"))
}

function ratio(a, b, key) {
    return need(a, key) / need(b, key)
}

function share(key, by) {
    if (!pairs[key, by])
        return "none"
    return sprintf("%d of %d (%.0f%%)", right[key, by], pairs[key, by],
                   100 * right[key, by] / pairs[key, by])
}

function put_share(label, key) {
    printf "| %s | %s | %s |\n", label, share(key, "cost"), share(key, "pocl")
}

function put_shares(    i) {
    print "| Variants | Pairs that the model gets right | Pairs that PoCL gets right |\n|---|--:|--:|"
    put_share("**Fitted**", "fitted")
    put_share("**Held out, seen before the formula was revised**", "seen")
    put_share("**Held out, fresh**", "fresh")
    for (i = 1; i <= heat_count; i++)
        put_share(heats[i], heats[i])
}

function put_variants(    v) {
    print "| Lab | Variant | Device, ms | Model's cost | PoCL, ms |\n|---|---|--:|--:|--:|"
    for (v = 1; v <= variants; v++)
        printf "| %s | %s | %.3f | %d | %s |\n", heat[v], name[v], need(v, "device"), need(v, "cost"),
               ran_on_pocl(v) ? sprintf("%.1f", need(v, "pocl")) : "none"
}

END {
    GAP = 1.5
    for (a = 1; a <= variants; a++)
        for (b = 1; b <= variants; b++)
            if (heat[a] == heat[b] && ratio(a, b, "device") >= GAP)
                judge(a, b)
    printf "- Device: %s\n- PoCL: %s\n\n", title["device"], title["pocl"]
    put_shares()
    print "\nThe pairs that the model gets wrong, with the slower variant's figure over the faster's:\n"
    print "| Lab | Slower | Faster | Time | Cost |\n|---|---|---|--:|--:|\n" misses
    put_variants()
}
