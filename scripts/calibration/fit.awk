# Fits the cost model's weights and prints cost_weights.h. It is given the fitted labs alone.
#
#     time = floor(lab) + scale(lab) * sum of weight * count
#
# A lab's floor is what all its variants pay, such as moving its data once. The fit makes the squared
# relative errors least, with nothing negative, by improving one unknown at a time.

# Each row is divided by its time, so that its target is 1.
function set_up(    v, t) {
    for (v = 1; v <= variants; v++) {
        for (t = 1; t <= terms; t++)
            row[v, t] = scale[lab[v]] * need(v, term[t]) / need(v, "device")
        for (t = 1; t <= lab_count; t++)
            row[v, terms + t] = (lab[v] == labs[t]) / need(v, "device")
        residual[v] = 1
    }
}

function improve(t,    v, along, size, step) {
    for (v = 1; v <= variants; v++) {
        along += row[v, t] * residual[v]
        size += row[v, t] * row[v, t]
    }
    step = size > 0 ? along / size : 0
    if (weight[t] + step < 0)
        step = -weight[t]
    weight[t] += step
    for (v = 1; v <= variants; v++)
        residual[v] -= step * row[v, t]
}

function put_term(measure, value) {
    gsub(/-/, "_", measure)
    printf "    cost += %d * counts[%s];\n", value + 0.5, toupper(measure)
}

function put_header(    t) {
    print "// The measure `cost`: one estimate of a launch's relative time, from its other counts."
    print "// `make calibrate-fit` writes this file (docs/cost-model.md)."
    print "#ifndef SIMULATOR_WATCH_COST_WEIGHTS_H\n#define SIMULATOR_WATCH_COST_WEIGHTS_H\n"
    print "#include <stdint.h>\n\n#include \"simulator/watch/counts.h\"\n"
    print "// Whole numbers give the same cost on every machine."
    print "static inline uint64_t estimated_cost(const uint64_t counts[MEASURE_COUNT])"
    print "{\n    uint64_t cost = 0;"
    for (t = 1; t <= terms; t++)
        put_term(term[t], INSTRUCTION * weight[t] / weight[1])
    put_term("hottest-atomic", INSTRUCTION * HOTTEST_ATOMIC)
    print "    return cost;\n}\n\n#endif"
}

END {
    INSTRUCTION = 10 # the weight of one instruction, which sets the unit
    HOTTEST_ATOMIC = 200 # in instructions; no fitted lab has one cell that all its groups share
    ROUNDS = 1000
    terms = split("instructions load-sectors store-sectors local-passes barriers global-atomics " \
                  "global-collisions local-atomics local-collisions warp-waits groups", term, " ")
    set_up()
    for (round = 0; round < ROUNDS; round++)
        for (t = 1; t <= terms + lab_count; t++)
            improve(t)
    if (weight[1] == 0)
        fail("the fit gives instructions no weight, so there is no unit")
    put_header()
}
