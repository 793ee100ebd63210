"""Draws each kernel's cost against its time. Only this step needs matplotlib."""
import hashlib
from pathlib import Path

import numpy

from kernel_set import Refusal
from score import CLEAR, Point, by_lab


def fingerprint(device: str, points: list[Point]) -> str:
    """The picture holds this, so that it can be checked against the data without drawing it."""
    drawn = [device, *(f"{point.kernel} {point.time:.3g} {point.cost:.3g}" for point in points)]
    return "data " + hashlib.sha256("\n".join(drawn).encode()).hexdigest()[:16]


def draw(device: str, points: list[Point], path: Path) -> None:
    try:
        import matplotlib
        from matplotlib.figure import Figure
    except ImportError:
        raise Refusal("no matplotlib; run: scripts/install-packages.sh calibration") from None
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "calibration"})
    figure = Figure(figsize=(7, 6), layout="constrained")
    axes = figure.add_subplot(xscale="log", yscale="log")
    ratios = numpy.array([(point.time, point.cost) for point in points])
    ends = numpy.array([ratios.min() / CLEAR, ratios.max() * CLEAR])
    axes.fill_between(ends, ends / CLEAR, ends * CLEAR, color="0.92",
                      label=f"within {CLEAR:g} times")
    axes.plot(ends, ends, color="0.6", linewidth=1)
    for index, (lab, members) in enumerate(by_lab(points).items()):
        axes.plot([point.time for point in members], [point.cost for point in members],
                  "os^Dv<"[index % 6], color=f"C{index}", alpha=0.8, label=lab.name)
    axes.set(xlim=ends, ylim=ends, title=device,
             xlabel="Time on the device, as a multiple of the solution's",
             ylabel="Cost, as a multiple of the solution's")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.legend(loc="upper left")
    figure.savefig(path, format="svg", metadata={"Date": None, "Creator": None,
                                                 "Description": fingerprint(device, points)})
