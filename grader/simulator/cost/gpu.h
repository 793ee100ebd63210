// The GPU that the cost model describes: NVIDIA H200, with driver 580.178.04.
// `make calibrate-constants` writes this file from the microbenchmarks' results. Do not edit it.
//
// _CYCLES   the cycles of one compute unit that a warp's operation takes up when all are busy
// _LATENCY  the cycles that a warp waits when it runs alone
// _ELAPSED  the cycles that pass on the whole device, since the units must take turns
#ifndef SIMULATOR_COST_GPU_H
#define SIMULATOR_COST_GPU_H

// The device, and what one compute unit holds.
#define GPU_UNITS 132
#define GPU_CLOCK_MHZ 1980
#define GPU_RESIDENT_WARPS 64
#define GPU_RESIDENT_GROUPS 32
#define GPU_LOCAL_BYTES 233472
#define GPU_LOCAL_RESERVED_BYTES 1152
#define GPU_L1_BYTES 196608
#define GPU_L2_BYTES 50331648

// Ordinary arithmetic.
#define GPU_FLOAT_ADD_CYCLES 0.253
#define GPU_FLOAT_MULTIPLY_CYCLES 0.253
#define GPU_FLOAT_FMA_CYCLES 0.253
#define GPU_INT_ADD_CYCLES 0.253
#define GPU_INT_MULTIPLY_CYCLES 0.501
#define GPU_INT_SHIFT_CYCLES 0.503
#define GPU_LONG_ADD_CYCLES 0.516
#define GPU_LONG_MULTIPLY_CYCLES 2.27
#define GPU_LONG_SHIFT_CYCLES 1.0

// Division and functions, each with one addition. An invariant divisor is a loop's own.
#define GPU_INT_DIVIDE_CYCLES 8.43
#define GPU_INT_DIVIDE_INVARIANT_CYCLES 4.51
#define GPU_INT_DIVIDE_CONSTANT_CYCLES 1.98
#define GPU_INT_REMAINDER_CYCLES 8.03
#define GPU_INT_REMAINDER_INVARIANT_CYCLES 4.09
#define GPU_INT_REMAINDER_CONSTANT_CYCLES 2.35
#define GPU_UINT_DIVIDE_CYCLES 7.22
#define GPU_LONG_DIVIDE_CYCLES 32.8
#define GPU_LONG_REMAINDER_CYCLES 32.4
#define GPU_LONG_DIVIDE_CONSTANT_CYCLES 6.6
#define GPU_LONG_DIVIDE_SMALL_CYCLES 9.43
#define GPU_FLOAT_DIVIDE_CYCLES 2.34
#define GPU_FLOAT_DIVIDE_CONSTANT_CYCLES 0.36
#define GPU_SQRT_CYCLES 2.06
#define GPU_EXP_CYCLES 2.75
#define GPU_LOG_CYCLES 7.49
#define GPU_SIN_CYCLES 7.04
#define GPU_POW_CYCLES 23.5
#define GPU_POW_TWO_CYCLES 23.3
#define GPU_FMOD_CYCLES 7.99
#define GPU_NATIVE_DIVIDE_CYCLES 2.12
#define GPU_NATIVE_SQRT_CYCLES 2.06
#define GPU_NATIVE_EXP_CYCLES 2.19
#define GPU_NATIVE_LOG_CYCLES 2.1
#define GPU_NATIVE_SIN_CYCLES 2.02

// Doubles and conversions.
#define GPU_DOUBLE_ADD_CYCLES 0.501
#define GPU_DOUBLE_FMA_CYCLES 0.542
#define GPU_DOUBLE_DIVIDE_CYCLES 7.44
#define GPU_DOUBLE_SQRT_CYCLES 7.31
#define GPU_DOUBLE_EXP_CYCLES 10.1
#define GPU_DOUBLE_POW_CYCLES 83.3
#define GPU_CONVERT_CYCLES 1.01
#define GPU_DOUBLE_CONVERT_CYCLES 2.13

// A lone warp: a dependent instruction, an independent one, and a turn of a rolled loop.
#define GPU_ARITHMETIC_LATENCY 4.03
#define GPU_LONE_ISSUE_LATENCY 1.05
#define GPU_LOOP_LATENCY 29.0
#define GPU_INT_DIVIDE_LATENCY 141.0
#define GPU_FLOAT_DIVIDE_LATENCY 45.2
#define GPU_POW_LATENCY 355.0

// Local memory. A wide request is of 16 bytes a lane. A conflict is each further pass.
#define GPU_LOCAL_PASS_CYCLES 1.01
#define GPU_LOCAL_STORE_CYCLES 1.0
#define GPU_LOCAL_BROADCAST_CYCLES 1.01
#define GPU_LOCAL_WIDE_CYCLES 4.04
#define GPU_LOCAL_WIDE_BROADCAST_CYCLES 2.15
#define GPU_LOCAL_CONFLICT_CYCLES 1.0
#define GPU_LOCAL_LATENCY 29.0

// Four floats along a row, the same for half of a warp: one by one, and as a vector.
#define GPU_LOCAL_ROW_CYCLES 4.02
#define GPU_LOCAL_WIDE_ROW_CYCLES 2.18

// L1: a request, and each line of one whose lanes share a bank or have a bank each.
#define GPU_L1_REQUEST_CYCLES 1.03
#define GPU_L1_LINE_CYCLES 1.0
#define GPU_L1_SKEWED_LINE_CYCLES 0.266

// L2 and DRAM, for each sector. A partial store writes 4 bytes of every sector of a line.
// A scattered or strided access is of 4 bytes that are alone in their line.
#define GPU_L2_LOAD_SECTOR_CYCLES 0.987
#define GPU_L2_SCATTERED_LOAD_CYCLES 1.77
#define GPU_L2_STORE_SECTOR_CYCLES 1.78
#define GPU_L2_PARTIAL_STORE_CYCLES 2.22
#define GPU_L2_SCATTERED_STORE_CYCLES 3.48
#define GPU_DRAM_READ_SECTOR_CYCLES 1.98
#define GPU_DRAM_WRITE_SECTOR_CYCLES 2.42
#define GPU_DRAM_PARTIAL_WRITE_CYCLES 4.1
#define GPU_DRAM_STRIDED_READ_CYCLES 4.12
#define GPU_DRAM_STRIDED_WRITE_CYCLES 11.8
#define GPU_DRAM_COPY_SECTOR_CYCLES 2.05
#define GPU_L1_LATENCY 40.3
#define GPU_L2_LATENCY 295.0
#define GPU_DRAM_LATENCY 666.0

// A load in a private array of 16, 64 or 256 words, and the mean of a load and a store.
#define GPU_PRIVATE_SMALL_UNIFORM_CYCLES 4.22
#define GPU_PRIVATE_LOAD_SMALL_UNIFORM_CYCLES 1.48
#define GPU_PRIVATE_SMALL_DIVERGENT_CYCLES 42.5
#define GPU_PRIVATE_LOAD_SMALL_DIVERGENT_CYCLES 3.78
#define GPU_PRIVATE_MEDIUM_UNIFORM_CYCLES 4.05
#define GPU_PRIVATE_LOAD_MEDIUM_UNIFORM_CYCLES 2.12
#define GPU_PRIVATE_MEDIUM_DIVERGENT_CYCLES 221.0
#define GPU_PRIVATE_LOAD_MEDIUM_DIVERGENT_CYCLES 16.9
#define GPU_PRIVATE_LARGE_UNIFORM_CYCLES 12.1
#define GPU_PRIVATE_LOAD_LARGE_UNIFORM_CYCLES 6.22
#define GPU_PRIVATE_LARGE_DIVERGENT_CYCLES 293.0
#define GPU_PRIVATE_LOAD_LARGE_DIVERGENT_CYCLES 141.0
#define GPU_PRIVATE_LATENCY 34.8

// A barrier. A group waits for the first latency, and the second for each of its warps.
#define GPU_BARRIER_CYCLES 2.08
#define GPU_BARRIER_LATENCY 13.3
#define GPU_BARRIER_WARP_LATENCY 2.0

// Starting a small group, and each warp of a large one. The latency is how much longer
// a group holds its place than its one load from DRAM takes.
#define GPU_GROUP_START_CYCLES 157.0
#define GPU_WARP_START_CYCLES 6.96
#define GPU_GROUP_LATENCY 429.0
#define GPU_GROUP_256_LATENCY 733.0
#define GPU_GROUP_1024_LATENCY 1220.0

// Local atomics. A collision is each further lane on a cell. A swap is compare-and-swap.
#define GPU_LOCAL_ATOMIC_CYCLES 1.01
#define GPU_LOCAL_ATOMIC_COLLISION_CYCLES 1.0
#define GPU_LOCAL_ATOMIC_UNUSED_CYCLES 1.01
#define GPU_LOCAL_ATOMIC_UNUSED_COLLISION_CYCLES 1.0
#define GPU_LOCAL_ATOMIC_KNOWN_CELL_CYCLES 1.13
#define GPU_LOCAL_INC_CYCLES 1.0
#define GPU_LOCAL_ATOMIC_LATENCY 26.0
#define GPU_LOCAL_SWAP_CYCLES 2.0
#define GPU_LOCAL_SWAP_COLLISION_CYCLES 2.0
#define GPU_LOCAL_SWAP_LATENCY 30.0
#define GPU_LOCAL_SWAP_RETRY_SHARE 0.982
#define GPU_LOCAL_INC_COLLISION_CYCLES 0.0

// Global atomics: a request on consecutive cells, and a lane that is alone in its line.
#define GPU_GLOBAL_ATOMIC_CYCLES 8.63
#define GPU_GLOBAL_ATOMIC_SCATTERED_CYCLES 2.51
#define GPU_GLOBAL_ATOMIC_LATENCY 523.0
#define GPU_GLOBAL_SWAP_LATENCY 530.0
#define GPU_GLOBAL_SWAP_RETRY_SHARE 1.0

// Cells that all groups share: a lane on one cell, a request whose one cell the compiler
// knows, a request on one line, a lane on any of 256 cells, and a swap on one cell.
#define GPU_GLOBAL_ATOMIC_CELL_ELAPSED 1.45
#define GPU_GLOBAL_ATOMIC_KNOWN_CELL_ELAPSED 1.45
#define GPU_GLOBAL_ATOMIC_LINE_ELAPSED 4.77
#define GPU_GLOBAL_ATOMIC_BINS_ELAPSED 0.525
#define GPU_GLOBAL_SWAP_ELAPSED 1.45

// Shared cells that span so many KiB: a request on consecutive cells, and a lane on any.
#define GPU_GLOBAL_ATOMIC_ROW_1K_ELAPSED 2.32
#define GPU_GLOBAL_ATOMIC_ANY_1K_ELAPSED 0.525
#define GPU_GLOBAL_ATOMIC_ROW_4K_ELAPSED 0.584
#define GPU_GLOBAL_ATOMIC_ANY_4K_ELAPSED 0.17
#define GPU_GLOBAL_ATOMIC_ROW_16K_ELAPSED 0.226
#define GPU_GLOBAL_ATOMIC_ANY_16K_ELAPSED 0.058
#define GPU_GLOBAL_ATOMIC_ROW_64K_ELAPSED 0.131
#define GPU_GLOBAL_ATOMIC_ANY_64K_ELAPSED 0.0287

// From one success to the next, in a lone group's compare-and-swap loop on one cell.
#define GPU_LOCAL_SWAP_ROUND_LATENCY 262.0
#define GPU_GLOBAL_SWAP_ROUND_LATENCY 732.0

#endif
