// The names that the probes, the simulator and the grader share. A misspelt one does not compile.
#ifndef BASE_EVENT_H
#define BASE_EVENT_H

// New memory is filled with these, so that a cell that nothing wrote can be told from a wrong one.
enum {
    DEVICE_POISON = 0xbe, // also what a read out of range gives in the simulator
    HOST_POISON = 0xcd    // by a lab's main.c, as LAB_UNWRITTEN_BYTE
};

// What the simulator counts for a launch (docs/cost-model.md). `cost` is worked out from these.
#define KERNEL_MEASURES(X)                                                                         \
    X(LOAD_REQUESTS, "load-requests")                                                              \
    X(LOAD_SECTORS, "load-sectors")                                                                \
    X(LOAD_SECTORS_LEAST, "load-sectors-least")                                                    \
    X(LOAD_BYTES, "load-bytes")                                                                    \
    X(STORE_REQUESTS, "store-requests")                                                            \
    X(STORE_SECTORS, "store-sectors")                                                              \
    X(STORE_SECTORS_LEAST, "store-sectors-least")                                                  \
    X(STORE_BYTES, "store-bytes")                                                                  \
    X(LOCAL_REQUESTS, "local-requests")                                                            \
    X(LOCAL_PASSES, "local-passes")                                                                \
    X(BANK_CONFLICTS, "bank-conflicts")                                                            \
    X(GLOBAL_ATOMICS, "global-atomics")                                                            \
    X(GLOBAL_COLLISIONS, "global-collisions")                                                      \
    X(HOTTEST_ATOMIC, "hottest-atomic")                                                            \
    X(LOCAL_ATOMICS, "local-atomics")                                                              \
    X(LOCAL_COLLISIONS, "local-collisions")                                                        \
    X(IMAGE_READS, "image-reads")                                                                  \
    X(BARRIERS, "barriers")                                                                        \
    X(INSTRUCTIONS, "instructions")                                                                \
    X(IDLE_LANES, "idle-lanes")                                                                    \
    X(LONGEST_CHAIN, "longest-chain")                                                              \
    X(WARP_WAITS, "warp-waits")                                                                    \
    X(GROUPS, "groups")

// What the monitor counts for a program, besides its calls of each OpenCL function.
#define HOST_MEASURES(X)                                                                           \
    X(LAUNCHES, "launches")                                                                        \
    X(WAITS, "waits")                                                                              \
    X(BYTES_READ, "bytes-read")                                                                    \
    X(BYTES_WRITTEN, "bytes-written")

#define DEFINE_MEASURE(name, text) static const char MEASURE_##name[] = text;
KERNEL_MEASURES(DEFINE_MEASURE)
HOST_MEASURES(DEFINE_MEASURE)
DEFINE_MEASURE(COST, "cost")

#define DIAGNOSIS_HEADING(title)
#define DIAGNOSIS(name, id, ...) static const char ID_##name[] = id;
#include "base/diagnoses.def"
#undef DIAGNOSIS
#undef DIAGNOSIS_HEADING

#endif
