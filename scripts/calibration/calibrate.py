#!/usr/bin/python3
"""Tests the cost model against a real device (docs/cost-model.md)."""
import argparse
import re
import sys
import tempfile
from pathlib import Path

import measure
import plot
import score
from kernel_set import HERE, Figures, Kernel, Refusal, Table, find_kernels

STEPS = {
    "check": "simulate each kernel on all of its lab's cases, and name the wrong ones",
    "count": "count each kernel on its lab's case `speed`, and write counts.csv",
    "time": "time each kernel on its lab's large case, and write times.csv",
    "report": "compare the two files, and print the tables",
    "plot": "compare the two files, and draw a picture",
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(dest="step", required=True)
    for name, purpose in STEPS.items():
        step = steps.add_parser(name, help=purpose, description=purpose)
        step.add_argument("--kernels", type=Path, default=HERE / "kernels", metavar="DIR",
                          help="the folder of kernels, each in LAB/NAME.cl")
        if name != "check":
            step.add_argument("--data", type=Path, default=HERE / "data", metavar="DIR",
                              help="the folder of counts.csv and times.csv")
        if name in ("check", "count", "time"):
            step.add_argument("--only", default="", metavar="PATTERN",
                              help="a regular expression for LAB/NAME; the other rows are kept")
        if name == "time":
            step.add_argument("--device", default="gpu", metavar="SPEC", help="gpu, unless given")
        if name == "plot":
            step.add_argument("picture", type=Path, help="the SVG file to write")
            step.add_argument("--check", action="store_true",
                              help="draw nothing, but fail unless the file shows these data")
    return parser.parse_args()


def open_table(path: Path, origin: str, keeps_rows: bool) -> Table:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not keeps_rows or not path.exists():
        return Table(origin, {})
    table = Table.read(path)
    if table.origin != origin:
        raise Refusal(f"{path} is from {table.origin}, so it cannot take rows from {origin}")
    return table


def run_kernels(arguments: argparse.Namespace, kernels: list[Kernel], work: Path) -> int:
    """Returns how many kernels were right."""
    if arguments.step == "check":
        return len(measure.check(kernels, work))
    results: dict[Kernel, Figures]
    if arguments.step == "count":
        path = arguments.data / "counts.csv"
        table = open_table(path, "the simulator", bool(arguments.only))
        results = measure.count(kernels, work)
    else:
        path = arguments.data / "times.csv"
        table = open_table(path, measure.describe(arguments.device), bool(arguments.only))
        results = measure.time(kernels, arguments.device, work)
    if results:
        for kernel in kernels:
            table.rows.pop(str(kernel), None)
        table.rows.update({str(kernel): figures for kernel, figures in results.items()})
        table.write(path)
    return len(results)


def compare(arguments: argparse.Namespace) -> None:
    times = Table.read(arguments.data / "times.csv")
    points = score.read_points(arguments.kernels, times, Table.read(arguments.data / "counts.csv"))
    if arguments.step == "report":
        print(score.report(times.origin, points), end="")
    elif not arguments.check:
        plot.draw(times.origin, points, arguments.picture)
    elif plot.fingerprint(times.origin, points) not in arguments.picture.read_text("utf-8"):
        raise Refusal(f"{arguments.picture} shows other data; run: make calibrate-docs")


def main() -> int:
    arguments = parse_arguments()
    try:
        if arguments.step in ("report", "plot"):
            compare(arguments)
            return 0
        kernels = find_kernels(arguments.kernels, arguments.only)
        with tempfile.TemporaryDirectory() as work:
            right = run_kernels(arguments, kernels, Path(work))
        print(f"{right} of {len(kernels)} kernels were right, solutions included.", file=sys.stderr)
        return 0 if right == len(kernels) else 1
    except re.error as error:
        print(f"calibrate: --only is no regular expression: {error}", file=sys.stderr)
    except (Refusal, OSError, UnicodeError) as error:
        print(f"calibrate: {error}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
