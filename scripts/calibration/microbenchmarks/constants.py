#!/usr/bin/python3
"""Prints grader/simulator/cost/gpu.h from the microbenchmarks' results: constants.py RESULTS.csv"""

import sys
from collections.abc import Iterator
from pathlib import Path

from results import WARP, BadData, Results, Run, line_through

KIB = 1024
WORD = 4
SECTORS_IN_ROW = 4
# The words that a sweep goes round, to stay in L2 or to leave it far behind.
IN_L2 = 16 * KIB * KIB // WORD
IN_DRAM = KIB * KIB * KIB // WORD

# A comment, or a constant's name and value.
Lines = Iterator[str | tuple[str, int | float]]


def local_memory(gpu: Results) -> tuple[int, int]:
    """The bytes of a unit, and those reserved for each group, that best explain how many fit."""
    most = gpu.one("resident_16", group_size=WARP).tally // gpu.units
    seen = {
        int(run.kernel.removeprefix("resident_")): run.tally // gpu.units
        for run in gpu.all(r"resident_\d+", group_size=WARP)
    }

    def misses(guess: tuple[int, int]) -> int:
        room, reserved = guess
        return sum(abs(min(most, room // (size + reserved)) - fit) for size, fit in seen.items())

    rooms, reserves = range(16 * KIB, 512 * KIB, 4 * KIB), range(0, 4 * KIB, 128)
    return min(((room, reserved) for room in rooms for reserved in reserves), key=misses)


def reach(runs: list[Run]) -> int:
    """The most bytes whose time is under a fifth of the way from the least size's to the most's."""
    # At a cache's edge the times are uneven, so this takes no slope.
    times = {run.b: run.ms[-1] / run.steps for run in runs}
    limit = 0.8 * times[min(times)] + 0.2 * times[max(times)]
    return WORD * max(words for words, time in times.items() if time < limit)


def sizes(gpu: Results) -> Lines:
    room, reserved = local_memory(gpu)
    crowd = gpu.one("resident_16", group_size=256)
    chases = gpu.all("global_chase", a=WARP)
    sweeps = gpu.all("sweep_own", a=1)
    yield "The device, and what one compute unit holds."
    yield "UNITS", gpu.units
    yield "CLOCK_MHZ", gpu.mhz
    yield "RESIDENT_WARPS", crowd.tally // gpu.units * crowd.group_size // WARP
    yield "RESIDENT_GROUPS", gpu.one("resident_16", group_size=WARP).tally // gpu.units
    yield "LOCAL_BYTES", room
    yield "LOCAL_RESERVED_BYTES", reserved
    yield "L1_BYTES", reach(chases)
    yield "L2_BYTES", reach(sweeps)


def arithmetic(gpu: Results) -> Lines:
    yield "Ordinary arithmetic."
    for kernel in ("float_add", "float_multiply", "float_fma"):
        yield f"{kernel}_CYCLES", gpu.cycles(kernel)
    for kind in ("int", "long"):
        yield f"{kind}_ADD_CYCLES", gpu.cycles(f"{kind}_add")
        yield f"{kind}_MULTIPLY_CYCLES", gpu.cycles(f"{kind}_multiply")
        yield f"{kind}_SHIFT_CYCLES", gpu.cycles(f"{kind}_shift")

    yield "Division and functions, each with one addition. An invariant divisor is a loop's own."
    for operation in ("int_divide", "int_remainder"):
        for divisor in ("", "_invariant", "_constant"):
            yield f"{operation}{divisor}_CYCLES", gpu.cycles(operation + divisor, a=20)
    yield "UINT_DIVIDE_CYCLES", gpu.cycles("uint_divide")
    for kernel in ("long_divide", "long_remainder", "long_divide_constant"):
        yield f"{kernel}_CYCLES", gpu.cycles(kernel, a=60)
    yield "LONG_DIVIDE_SMALL_CYCLES", gpu.cycles("long_divide", a=20)
    for kernel in ("float_divide", "float_divide_constant"):
        yield f"{kernel}_CYCLES", gpu.cycles(kernel)
    for function in ("sqrt", "exp", "log", "sin", "pow", "pow_two", "fmod"):
        yield f"{function}_CYCLES", gpu.cycles(f"float_{function}")
    for function in ("divide", "sqrt", "exp", "log", "sin"):
        yield f"NATIVE_{function}_CYCLES", gpu.cycles(f"quick_{function}")

    yield "Doubles and conversions."
    for operation in ("add", "fma", "divide", "sqrt", "exp", "pow"):
        yield f"DOUBLE_{operation}_CYCLES", gpu.cycles(f"double_{operation}")
    yield "CONVERT_CYCLES", gpu.cycles("int_round_trip") / 2
    yield "DOUBLE_CONVERT_CYCLES", gpu.cycles("double_round_trip") / 2

    yield "A lone warp: a dependent instruction, an independent one, and a turn of a rolled loop."
    yield "ARITHMETIC_LATENCY", gpu.latency("fma_chain")
    yield "LONE_ISSUE_LATENCY", gpu.latency("float_fma")
    yield "LOOP_LATENCY", gpu.latency("fma_loop")
    for operation in ("int_divide", "float_divide", "pow"):
        yield f"{operation}_LATENCY", gpu.latency(f"{operation}_chain")


def per_stride(gpu: Results, kernel: str) -> float:
    """What each further word between lanes adds: one more pass, or one more line."""
    strides = (2, 4, 8, 16, 32)
    return line_through(list(strides), [gpu.cycles(kernel, a=a) for a in strides])[0]


def memory(gpu: Results) -> Lines:
    yield "Local memory. A wide request is of 16 bytes a lane. A conflict is each further pass."
    yield "LOCAL_PASS_CYCLES", gpu.cycles("local_load", a=1)
    yield "LOCAL_STORE_CYCLES", gpu.cycles("local_store", a=1)
    yield "LOCAL_BROADCAST_CYCLES", gpu.cycles("local_load", a=0)
    yield "LOCAL_WIDE_CYCLES", gpu.cycles("local_load_wide", a=1)
    yield "LOCAL_WIDE_BROADCAST_CYCLES", gpu.cycles("local_load_wide", a=0)
    yield "LOCAL_CONFLICT_CYCLES", per_stride(gpu, "local_load")
    yield "LOCAL_LATENCY", gpu.latency("local_chase")

    yield "Four floats along a row, the same for half of a warp: one by one, and as a vector."
    yield "LOCAL_ROW_CYCLES", 4 * gpu.cycles("local_row", a=2)
    yield "LOCAL_WIDE_ROW_CYCLES", 4 * gpu.cycles("local_row_wide", a=2)

    yield "L1: a request, and each line of one whose lanes share a bank or have a bank each."
    yield "L1_REQUEST_CYCLES", gpu.cycles("cached_load", a=1)
    yield "L1_LINE_CYCLES", per_stride(gpu, "cached_load")
    yield "L1_SKEWED_LINE_CYCLES", gpu.cycles("cached_load", a=33) / WARP

    yield "L2 and DRAM, for each sector. A partial store writes 4 bytes of every sector of a line."
    yield "A scattered or strided access is of 4 bytes that are alone in their line."
    for name, kernel, words, stride in (
        ("L2_LOAD_SECTOR", "sweep_own", IN_L2, 2),
        ("L2_SCATTERED_LOAD", "sweep_load", IN_L2, 32),
        ("L2_STORE_SECTOR", "sweep_store", IN_L2, 1),
        ("L2_PARTIAL_STORE", "sweep_store", IN_L2, 8),
        ("L2_SCATTERED_STORE", "sweep_store", IN_L2, 32),
        ("DRAM_READ_SECTOR", "sweep_own", IN_DRAM, 1),
        ("DRAM_WRITE_SECTOR", "sweep_store", IN_DRAM, 1),
        ("DRAM_PARTIAL_WRITE", "sweep_store", IN_DRAM, 8),
        ("DRAM_STRIDED_READ", "sweep_load", IN_DRAM, 32),
        ("DRAM_STRIDED_WRITE", "sweep_store", IN_DRAM, 32),
    ):
        sectors = min(WARP, SECTORS_IN_ROW * stride)
        yield f"{name}_CYCLES", gpu.cycles(kernel, a=stride, b=words) / sectors
    yield "DRAM_COPY_SECTOR_CYCLES", gpu.cycles("sweep_copy") / (2 * 4 * SECTORS_IN_ROW)
    yield "L1_LATENCY", gpu.latency("global_chase", b=16 * KIB // WORD)
    yield "L2_LATENCY", gpu.latency("global_chase", b=2048 * KIB // WORD)
    yield "DRAM_LATENCY", gpu.latency("global_chase", b=IN_DRAM)

    yield "A load in a private array of 16, 64 or 256 words, and the mean of a load and a store."
    for size, words in (("SMALL", 16), ("MEDIUM", 64), ("LARGE", 256)):
        for a, index in enumerate(("UNIFORM", "DIVERGENT")):
            yield f"PRIVATE_{size}_{index}_CYCLES", gpu.cycles(f"private_update_{words}", a=a) / 2
            yield f"PRIVATE_LOAD_{size}_{index}_CYCLES", gpu.cycles(f"private_load_{words}", a=a)
    yield "PRIVATE_LATENCY", gpu.latency("private_chase")


def groups(gpu: Results) -> Lines:
    alone = gpu.all("barriers", shape="alone")
    each, fixed = line_through([run.warps for run in alone], [gpu.step(run) for run in alone])
    yield "A barrier. A group waits for the first latency, and the second for each of its warps."
    yield "BARRIER_CYCLES", gpu.cycles("barriers", group_size=256)
    yield "BARRIER_LATENCY", fixed
    yield "BARRIER_WARP_LATENCY", each

    room, reserved = local_memory(gpu)
    items = gpu.one("resident_16", group_size=256).tally // gpu.units * 256
    yield "Starting a small group, and each warp of a large one. The latency is how much longer"
    yield "a group holds its place than its one load from DRAM takes."
    yield "GROUP_START_CYCLES", gpu.step(gpu.one("nothing", group_size=WARP))
    yield "WARP_START_CYCLES", gpu.step(gpu.one("nothing", group_size=1024)) * WARP / 1024
    for name, size in (("GROUP", WARP), ("GROUP_256", 256), ("GROUP_1024", 1024)):
        resident = min(room // (46080 + reserved), items // size)
        life = resident * gpu.step(gpu.one("short_life", group_size=size))
        yield f"{name}_LATENCY", life - gpu.latency("global_chase", b=IN_DRAM)


def per_collision(gpu: Results, kernel: str) -> float:
    sharing = (1, 4, 32)
    slope, _ = line_through(list(sharing), [gpu.cycles(kernel, a=lanes) for lanes in sharing])
    return max(0.0, slope)


def retry_share(gpu: Results, kernel: str) -> float:
    """1 if each success makes all other waiting lanes try again, 0 if only those of its warp."""
    runs = gpu.all(kernel, shape="alone")
    tries = [run.tally / (len(run.ms) * run.steps * run.group_size) for run in runs]
    return line_through([run.group_size / 2 for run in runs], tries)[0]


def atomics(gpu: Results) -> Lines:
    yield "Local atomics. A collision is each further lane on a cell. A swap is compare-and-swap."
    yield "LOCAL_ATOMIC_CYCLES", gpu.cycles("local_add", a=1)
    yield "LOCAL_ATOMIC_COLLISION_CYCLES", per_collision(gpu, "local_add")
    yield "LOCAL_ATOMIC_UNUSED_CYCLES", gpu.cycles("local_add_unused", a=1)
    yield "LOCAL_ATOMIC_UNUSED_COLLISION_CYCLES", per_collision(gpu, "local_add_unused")
    yield "LOCAL_ATOMIC_KNOWN_CELL_CYCLES", gpu.cycles("local_add_known_cell")
    yield "LOCAL_INC_CYCLES", gpu.cycles("local_inc_unused", a=1, b=1)
    yield "LOCAL_ATOMIC_LATENCY", gpu.latency("local_add_chain", a=1)
    yield "LOCAL_SWAP_CYCLES", gpu.cycles("local_swap", a=1)
    yield "LOCAL_SWAP_COLLISION_CYCLES", per_collision(gpu, "local_swap")
    yield "LOCAL_SWAP_LATENCY", gpu.latency("local_swap_chain", a=1)
    yield "LOCAL_SWAP_RETRY_SHARE", retry_share(gpu, "local_swap_loop")
    spread, shared = (gpu.cycles("local_inc_unused", a=a, b=1) for a in (1, WARP))
    yield "LOCAL_INC_COLLISION_CYCLES", max(0.0, shared - spread) / (WARP - 1)

    yield "Global atomics: a request on consecutive cells, and a lane that is alone in its line."
    yield "GLOBAL_ATOMIC_CYCLES", gpu.cycles("sweep_atomic", a=1)
    yield "GLOBAL_ATOMIC_SCATTERED_CYCLES", gpu.cycles("sweep_atomic", a=32) / WARP
    yield "GLOBAL_ATOMIC_LATENCY", gpu.latency("global_add_chain")
    yield "GLOBAL_SWAP_LATENCY", gpu.latency("global_swap_chain")
    yield "GLOBAL_SWAP_RETRY_SHARE", retry_share(gpu, "global_swap_loop")

    yield "Cells that all groups share: a lane on one cell, a request whose one cell the compiler"
    yield "knows, a request on one line, a lane on any of 256 cells, and a swap on one cell."
    yield "GLOBAL_ATOMIC_CELL_ELAPSED", gpu.elapsed("global_add", b=1) / WARP
    yield "GLOBAL_ATOMIC_KNOWN_CELL_ELAPSED", gpu.elapsed("global_add_known_cell")
    yield "GLOBAL_ATOMIC_LINE_ELAPSED", gpu.elapsed("global_add", b=32)
    yield "GLOBAL_ATOMIC_BINS_ELAPSED", gpu.elapsed("global_inc_random", b=256) / WARP
    yield "GLOBAL_SWAP_ELAPSED", gpu.elapsed("global_swap") / WARP

    yield "Shared cells that span so many KiB: a request on consecutive cells, and a lane on any."
    for kib in (1, 4, 16, 64):
        cells = kib * KIB // WORD
        lane = gpu.elapsed("global_inc_random", b=cells) / WARP
        yield f"GLOBAL_ATOMIC_ROW_{kib}K_ELAPSED", gpu.elapsed("global_add", b=cells)
        yield f"GLOBAL_ATOMIC_ANY_{kib}K_ELAPSED", lane

    yield "From one success to the next, in a lone group's compare-and-swap loop on one cell."
    for space in ("local", "global"):
        yield f"{space}_SWAP_ROUND_LATENCY", gpu.latency(f"{space}_swap_loop", group_size=32) / WARP


def header(gpu: Results) -> str:
    text = f"""\
// The GPU that the cost model describes: {gpu.device}, with driver {gpu.driver}.
// `make calibrate-constants` writes this file from the microbenchmarks' results. Do not edit it.
//
// _CYCLES   the cycles of one compute unit that a warp's operation takes up when all are busy
// _LATENCY  the cycles that a warp waits when it runs alone
// _ELAPSED  the cycles that pass on the whole device, since the units must take turns
#ifndef SIMULATOR_COST_GPU_H
#define SIMULATOR_COST_GPU_H
"""
    for part in (sizes, arithmetic, memory, groups, atomics):
        for line in part(gpu):
            if isinstance(line, str):
                in_comment = text.splitlines()[-1].startswith("//")
                text += ("" if in_comment else "\n") + f"// {line}\n"
                continue
            name, value = line[0].upper(), line[1]
            if value < 0:
                raise BadData(f"it makes {name} negative")
            figure = value if isinstance(value, int) else float(f"{round(value, 4):.3g}")
            text += f"#define GPU_{name} {figure}\n"
    return text + "\n#endif"


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        print(header(Results(Path(sys.argv[1]))))
    except (BadData, OSError, UnicodeError) as problem:
        print(f"{sys.argv[1]} cannot be used: {problem}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
