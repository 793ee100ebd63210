"""Runs kernels in the simulator and on a device, and checks each output."""
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from kernel_set import ROOT, Figures, Kernel, Lab, Refusal

DRIVER = ROOT / "build/probes/driver"
CORES = len(os.sched_getaffinity(0))
LONGEST_RUN_SECONDS = 120

Result = TypeVar("Result")


class KernelFault(Refusal):
    """One kernel is wrong or cannot run. The others go on."""


def run(command: list[str | Path], folder: Path, events: str = "") -> str:
    if not Path(command[0]).is_file():
        raise Refusal(f"there is no {command[0]}; run: make calibrate-tools")
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False,
                              env=os.environ | ({"CLKIT_EVENTS": events} if events else {}),
                              timeout=LONGEST_RUN_SECONDS)
    except subprocess.TimeoutExpired:
        raise KernelFault(f"it ran for over {LONGEST_RUN_SECONDS} seconds") from None
    if done.returncode != 0:
        said = (done.stdout + done.stderr).strip()
        raise KernelFault(said or f"{command[0]} ended with the status {done.returncode}")
    return done.stdout


def reference(lab: Lab) -> Path:
    return ROOT / "build/calibration" / lab.name / "reference"


def make_case(lab: Lab, parameters: str, folder: Path) -> Path:
    folder.mkdir(parents=True)
    run([reference(lab), "make", lab.kernel, "1", "case", *parameters.split()], folder)
    return folder / "case"


def set_up(kernel: Kernel, case: Path, folder: Path) -> None:
    """Gives the kernel a folder of its own, with links to a case that others share."""
    shutil.rmtree(folder / "case", ignore_errors=True)
    shutil.copytree(case, folder / "case", copy_function=os.link)
    shutil.copyfile(kernel.source, folder / "kernel.cl")


def check_output(kernel: Kernel, folder: Path) -> None:
    try:
        run([reference(kernel.lab), "compare", "case"], folder)
    except KernelFault as fault:
        raise KernelFault(f"its output is wrong: {fault}") from None
    finally:
        shutil.rmtree(folder / "case")


def each_that_works(action: Callable[[Kernel], Result], kernels: Iterable[Kernel],
                    workers: int = CORES) -> dict[Kernel, Result]:
    """Names each kernel that fails, and leaves it out."""
    results = {}
    with ThreadPoolExecutor(workers) as pool:
        for kernel, future in [(kernel, pool.submit(action, kernel)) for kernel in kernels]:
            try:
                results[kernel] = future.result()
            except KernelFault as fault:
                print(f"calibrate: {kernel}: {fault}", file=sys.stderr)
    return results


# ---- The simulator ----

def simulate(kernel: Kernel, case: Path, folder: Path) -> Figures:
    """Gives the totals, if the case asks for counts."""
    set_up(kernel, case, folder)
    log = folder / "events.jsonl"
    log.write_text("")
    try:
        run([DRIVER, "simulate-one", kernel.lab.kernel, "case"], folder, events=log.name)
    finally:
        events = [json.loads(line) for line in log.read_text().splitlines()]
        for event in events:
            if event["event"] == "finding":
                raise KernelFault(f"the simulator finds {event['id']}: {event.get('message', '')}")
    check_output(kernel, folder)
    return next((event["totals"] for event in events if "totals" in event), {})


def check(kernels: list[Kernel], work: Path) -> dict[Kernel, None]:
    """Simulates every case that the labs have for these kernels."""
    cases = {lab: [make_case(lab, parameters, work / "cases" / lab.name / name)
                   for name, parameters in lab.cases().items()]
             for lab in {kernel.lab for kernel in kernels}}

    def check_one(kernel: Kernel) -> None:
        for case in cases[kernel.lab]:
            simulate(kernel, case, work / str(kernel))

    return each_that_works(check_one, kernels)


def count(kernels: list[Kernel], work: Path) -> dict[Kernel, Figures]:
    """Gives `cost` and the limits' times on each lab's case `speed`."""
    cases = {}
    for lab in {kernel.lab for kernel in kernels}:
        cases[lab] = make_case(lab, lab.cases()["speed"], work / "cases" / lab.name)
        with open(cases[lab] / "launch.txt", "a", encoding="utf-8") as launch:
            launch.write("count 32 32\n")

    def count_one(kernel: Kernel) -> Figures:
        totals = simulate(kernel, cases[kernel.lab], work / str(kernel))
        return {measure: total for measure, total in totals.items()
                if measure in ("cost", "resident-groups") or measure.startswith("time-")}

    return each_that_works(count_one, kernels)


# ---- A device ----

def describe(device: str) -> str:
    name = run([DRIVER, "describe", device], ROOT).splitlines()[-1]
    return f"{name}, driver {run([DRIVER, 'version', device], ROOT).strip()}"


def time(kernels: list[Kernel], device: str, work: Path) -> dict[Kernel, Figures]:
    """Gives the median time on each lab's large case. One kernel at a time has the device."""
    with ThreadPoolExecutor(CORES) as pool:
        cases = {lab: pool.submit(make_case, lab, lab.large, work / "cases" / lab.name)
                 for lab in dict.fromkeys(kernel.lab for kernel in kernels)}
        checks = {}

        def time_one(kernel: Kernel) -> Figures:
            folder = work / str(kernel)
            set_up(kernel, cases[kernel.lab].result(), folder)
            said = run([DRIVER, "time", kernel.lab.kernel, "case", device], folder)
            checks[kernel] = pool.submit(check_output, kernel, folder)
            ms = float(said.partition("timed ")[2].split()[0]) / 1e6
            print(f"  time  {kernel}  {ms:.4f} ms", file=sys.stderr)
            return {"ms": round(ms, 5)}

        times = each_that_works(time_one, kernels, workers=1)
        right = each_that_works(lambda kernel: checks[kernel].result(), times)
        return {kernel: times[kernel] for kernel in right}
