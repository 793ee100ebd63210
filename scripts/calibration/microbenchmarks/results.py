"""Reads the CSV that host.c prints, and turns its times into cycles."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

import numpy

WARP = 32
LENGTHS = (1, 2, 3)
# Time must grow with the steps, or something other than the steps was timed.
MOST_BEND = 0.1


class BadData(Exception):
    """The results cannot be used. The message says why."""


@dataclass(frozen=True)
class Run:
    """One line of plan.txt, as measured."""

    kernel: str
    shape: str
    group_size: int
    a: int
    b: int
    groups: int
    steps: int
    ms: tuple[float, ...]
    tally: int

    @property
    def warps(self) -> int:
        """In the whole launch."""
        return self.groups * -(-self.group_size // WARP)


def line_through(xs: list[float], ys: list[float]) -> tuple[float, float]:
    """The slope and the intercept of the least-squares line."""
    slope, intercept = numpy.polyfit(xs, ys, 1)
    return float(slope), float(intercept)


def parse_run(row: dict[str, str]) -> Run:
    return Run(
        kernel=row["kernel"],
        shape=row["shape"],
        group_size=int(row["group_size"]),
        a=int(row["a"]),
        b=int(row["b"]),
        groups=int(row["groups"]),
        steps=int(row["steps"]),
        ms=tuple(float(row[f"ms_{length}"]) for length in LENGTHS),
        tally=int(row["tally"]),
    )


class Results:
    """One device's runs. A method's `where` picks runs by the values of their fields."""

    def __init__(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8-sig")
        facts = dict(re.findall(r"^# (\w+): (.*)$", text, re.MULTILINE))
        rows = csv.DictReader(line for line in text.splitlines() if not line.startswith("#"))
        try:
            self.device: str = facts["device"]
            self.driver: str = facts["driver"]
            self.units = int(facts["units"])
            self.mhz = int(facts["mhz"])
            self.runs = [parse_run(row) for row in rows]
        except KeyError as missing:
            raise BadData(f"it does not give {missing}") from None
        except (TypeError, ValueError):
            raise BadData("it has a figure that is missing or is not a number") from None

    def all(self, kernel: str, **where: int | str) -> list[Run]:
        found = [
            run
            for run in self.runs
            if re.fullmatch(kernel, run.kernel)
            and all(getattr(run, field) == value for field, value in where.items())
        ]
        if not found:
            raise BadData(f"it has no run of {kernel}" + (f" with {where}" if where else ""))
        return found

    def one(self, kernel: str, **where: int | str) -> Run:
        found = self.all(kernel, **where)
        if len(found) > 1:
            raise BadData(f"it has {len(found)} runs of {kernel} where one is expected")
        return found[0]

    def step(self, run: Run) -> float:
        """The cycles that pass in a step. Taking the slope leaves out the launch's fixed time."""
        first, second, third = run.ms
        if not abs(first + third - 2 * second) < 2 * MOST_BEND * (third - first):
            raise BadData(f"the times of {run.kernel} do not grow evenly with its steps")
        slope, _ = line_through([length * run.steps for length in LENGTHS], list(run.ms))
        return slope * self.mhz * 1000

    def latency(self, kernel: str, **where: int | str) -> float:
        """The cycles of a step when one group has the device to itself."""
        return self.step(self.one(kernel, shape="alone", **where))

    def elapsed(self, kernel: str, **where: int | str) -> float:
        """The cycles that pass for each step of a warp, on a full device."""
        run = self.one(kernel, shape="full", **where)
        return self.step(run) / run.warps

    def cycles(self, kernel: str, **where: int | str) -> float:
        """The cycles of one compute unit that a warp's step takes up, on a full device."""
        return self.elapsed(kernel, **where) * self.units
