# Draws one panel a heat as SVG. Each variant's cost and PoCL time stand over its time on the device,
# all as multiples of the panel's least, on logarithmic axes.

function least(heat_name, key,    v, best) {
    for (v = 1; v <= variants; v++)
        if (heat[v] == heat_name && need(v, key) != "none" && (best == "" || need(v, key) < best))
            best = need(v, key)
    return best
}

function relative(v, key) {
    return need(v, key) / least(heat[v], key)
}

# The power of two that ends a panel's axes.
function reach(heat_name,    v, top) {
    top = 4
    for (v = 1; v <= variants; v++)
        while (heat[v] == heat_name && (relative(v, "device") > top || relative(v, "cost") > top ||
                                        (ran_on_pocl(v) && relative(v, "pocl") > top)))
            top *= 2
    return top
}

function along(value, top) {
    return PAD + (SIDE - 2 * PAD) * log(value) / log(top)
}

function put_text(x, y, anchor, text) {
    printf "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y, anchor, text
}

function put_mark(mark, x, y) {
    if (mark == "cost")
        printf "<circle cx='%.1f' cy='%.1f' r='4' fill='#0b5cad'/>\n", x, y
    else
        printf "<path d='M%.1f %.1fl9 9m0-9l-9 9' stroke='#b85c00' stroke-width='1.6'/>\n", x - 4.5, y - 4.5
}

function put_axes(top,    tick, at) {
    for (tick = 1; tick <= top; tick *= top > 64 ? 4 : 2) {
        at = along(tick, top)
        printf "<path d='M%.1f 0V%dM0 %.1fH%d' stroke='#e4e4e4'/>\n", at, SIDE, SIDE - at, SIDE
        put_text(at, SIDE + 16, "middle", tick)
        put_text(-6, SIDE - at + 4, "end", tick)
    }
    printf "<path d='M0 %dL%d 0' stroke='#777' stroke-dasharray='4 4'/>\n", SIDE, SIDE
    printf "<rect width='%d' height='%d' fill='none' stroke='#777'/>\n", SIDE, SIDE
}

function put_panel(heat_name, left, upper,    top, v, x) {
    top = reach(heat_name)
    printf "<g transform='translate(%d %d)'>\n", left, upper
    put_text(SIDE / 2, -8, "middle", heat_name)
    put_axes(top)
    for (v = 1; v <= variants; v++) {
        if (heat[v] != heat_name)
            continue
        x = along(relative(v, "device"), top)
        if (ran_on_pocl(v))
            put_mark("pocl", x, SIDE - along(relative(v, "pocl"), top))
        put_mark("cost", x, SIDE - along(relative(v, "cost"), top))
    }
    print "</g>"
}

function put_labels(width, height) {
    put_mark("cost", LEFT + 4, 20)
    put_text(LEFT + 16, 24, "start", "the model's cost")
    put_mark("pocl", LEFT + 164, 20)
    put_text(LEFT + 176, 24, "start", "PoCL's time")
    printf "<path d='M%d 20h28' stroke='#777' stroke-dasharray='4 4'/>\n", LEFT + 290
    put_text(LEFT + 326, 24, "start", "in proportion to the device")
    put_text(width / 2, height - 12, "middle", "Time on the device, as a multiple of the panel's least")
    print "<g transform='rotate(-90)'>"
    put_text(-height / 2, 20, "middle", "Cost or PoCL's time, as a multiple of the panel's least")
    print "</g>"
}

END {
    SIDE = 220; PAD = 10; STEP = 275; LEFT = 65; UPPER = 65; COLUMNS = 3
    width = LEFT + COLUMNS * STEP - 35
    height = UPPER + int((heat_count + COLUMNS - 1) / COLUMNS) * STEP
    printf "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'", width, height, width, height
    print " font-family='sans-serif' font-size='13'>"
    print "<title>The model's cost and PoCL's time against the device's time</title>"
    print "<rect width='100%' height='100%' fill='white'/>"
    put_labels(width, height)
    for (i = 0; i < heat_count; i++)
        put_panel(heats[i + 1], LEFT + i % COLUMNS * STEP, UPPER + int(i / COLUMNS) * STEP)
    print "</svg>"
}
