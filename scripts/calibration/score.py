"""Sets the model's costs beside a device's times, and writes the report as Markdown."""
import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy

from kernel_set import SOLUTION, Figures, Kernel, Lab, Refusal, Table, find_kernels

CLEAR = 1.5  # times this far apart make a pair, and a kernel within it should lose nothing
SLOW = 3.0  # a kernel that takes this many times the solution's time should lose points


@dataclass(frozen=True)
class Point:
    """A kernel's time and cost, each as a multiple of its lab's solution's."""
    kernel: Kernel
    time: float
    cost: float
    counts: Figures

    def keeps_all_points(self) -> bool:
        return self.counts["cost"] <= self.kernel.lab.most_for_all_points()

    def largest_limits(self) -> str:
        times = sorted(((time, name) for name, time in self.counts.items()
                        if name.startswith("time-") and time > 0), reverse=True)
        return ", ".join(f"{name} {time / self.counts['cost']:.2f}" for time, name in times[:3])


@dataclass(frozen=True)
class Pair:
    slower: Point
    faster: Point

    @property
    def time(self) -> float:
        return self.slower.time / self.faster.time

    @property
    def cost(self) -> float:
        return self.slower.cost / self.faster.cost

    @property
    def is_right(self) -> bool:
        return self.cost > 1

    @property
    def error(self) -> float:
        return max(self.cost / self.time, self.time / self.cost)


def read_points(folder: Path, times: Table, counts: Table) -> list[Point]:
    """The solutions only give the scale. They are not among the points."""
    def figure(table: Table, name: str, column: str) -> float:
        value = table.rows.get(name, {}).get(column, 0)
        if value == 0:
            raise Refusal(f"{name} has no figure for {column}")
        return value

    def ratio(table: Table, kernel: Kernel, column: str) -> float:
        return (figure(table, str(kernel), column) /
                figure(table, f"{kernel.lab.name}/{SOLUTION}", column))

    return [Point(kernel, ratio(times, kernel, "ms"), ratio(counts, kernel, "cost"),
                  counts.rows[str(kernel)])
            for kernel in find_kernels(folder) if kernel.name != SOLUTION]


def by_lab(points: list[Point]) -> dict[Lab, list[Point]]:
    labs: dict[Lab, list[Point]] = {}
    for point in sorted(points, key=lambda point: (point.kernel.lab.name, point.time)):
        labs.setdefault(point.kernel.lab, []).append(point)
    return labs


def find_pairs(points: list[Point]) -> list[Pair]:
    pairs = [Pair(slower, faster) for ordered in by_lab(points).values()
             for faster, slower in itertools.combinations(ordered, 2)]
    return [pair for pair in pairs if pair.time >= CLEAR]


def slow_with_all_points(points: list[Point]) -> list[Point]:
    return [point for point in points if point.time >= SLOW and point.keeps_all_points()]


def quick_with_points_lost(points: list[Point]) -> list[Point]:
    return [point for point in points if point.time <= CLEAR and not point.keeps_all_points()]


def summary_row(title: str, points: list[Point]) -> list[str]:
    pairs = find_pairs(points)
    right = sum(pair.is_right for pair in pairs)
    return [title, str(len(points)),
            f"{right} of {len(pairs)} ({right / len(pairs):.1%})" if pairs else "none",
            f"{numpy.median([pair.error for pair in pairs]):.2f}" if pairs else "none",
            f"{len(slow_with_all_points(points))} of {sum(p.time >= SLOW for p in points)}",
            f"{len(quick_with_points_lost(points))} of {sum(p.time <= CLEAR for p in points)}"]


def section(title: str, headings: list[str], rows: list[list[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [headings, *rows]]
    lines.insert(1, "|---" * len(headings) + "|")
    return "\n".join([f"## {title}", "", *(lines if rows else ["None."]), ""])


def kernels_section(title: str, points: list[Point]) -> str:
    return section(title, ["Kernel", "Time", "Cost", "Largest limits, as shares of its cost"],
                   [[str(p.kernel), f"{p.time:.2f}", f"{p.cost:.2f}", p.largest_limits()]
                    for p in points])


def report(device: str, points: list[Point]) -> str:
    labs = by_lab(points)
    return "\n".join([
        f"# The cost model against {device}\n",
        section("Summary",
                ["Lab", "Kernels", "Pairs in the right order", "Median error of a pair's ratio",
                 "Slow kernels that keep all points", "Quick kernels that lose points"],
                [*(summary_row(lab.name, members) for lab, members in labs.items()),
                 summary_row("**All**", points)]),
        section("Pairs in the wrong order",
                ["Slower", "Faster", "Ratio of times", "Ratio of costs"],
                [[str(p.slower.kernel), p.faster.kernel.name, f"{p.time:.2f}", f"{p.cost:.2f}"]
                 for p in find_pairs(points) if not p.is_right]),
        kernels_section(f"Kernels that take {SLOW:g} times the solution's time or more, and keep "
                        "all points", slow_with_all_points(points)),
        kernels_section(f"Kernels within {CLEAR:g} times the solution's time that lose points",
                        quick_with_points_lost(points)),
        kernels_section("Every kernel, as a multiple of the solution",
                        [point for members in labs.values() for point in members])])
