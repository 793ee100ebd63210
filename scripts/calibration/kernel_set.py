"""The labs, a folder of kernels for them, and the tables of figures that lie beside the kernels."""
import configparser
import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
SOLUTION = "solution"

Figures = dict[str, float]


class Refusal(Exception):
    """Stops the tool, with a message that names the cause."""


@dataclass(frozen=True)
class Lab:
    name: str
    kernel: str
    large: str  # the parameters of the case that a device times

    def section(self, title: str) -> dict[str, str]:
        ini = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=";",
                                        delimiters="=", strict=False)
        ini.read(ROOT / "labs" / self.name / "lab.ini", encoding="utf-8-sig")
        if title not in ini:
            raise Refusal(f"labs/{self.name}/lab.ini has no [{title}]")
        return dict(ini[title])

    def cases(self) -> dict[str, str]:
        """The parameters of each of the kernel's cases, by its name."""
        return {key.removeprefix("case "): parameters
                for key, parameters in self.section(f"kernel {self.kernel}").items()
                if key.startswith("case ")}

    def most_for_all_points(self) -> float:
        """The highest cost that loses nothing in the lab's speed check."""
        check = self.section("check speed")
        if check["full"].endswith("x"):
            return float(check["full"][:-1]) * float(check["solution"])
        return float(check["full"])


@dataclass(frozen=True)
class Kernel:
    lab: Lab
    name: str
    source: Path

    def __str__(self) -> str:
        return f"{self.lab.name}/{self.name}"


def read_labs() -> list[Lab]:
    with open(HERE / "labs.csv", encoding="utf-8-sig", newline="") as file:
        return [Lab(row["lab"], row["kernel"], row["large"]) for row in csv.DictReader(file)]


def find_kernels(folder: Path, pattern: str = "") -> list[Kernel]:
    """Each FOLDER/LAB/NAME.cl whose LAB/NAME matches, after its lab's solution."""
    kernels = []
    for lab in read_labs():
        found = [Kernel(lab, path.stem, path) for path in sorted(folder.glob(f"{lab.name}/*.cl"))]
        if any(kernel.name == SOLUTION for kernel in found):
            raise Refusal(f"rename {lab.name}/{SOLUTION}.cl: that name is the lab's solution's")
        found = [kernel for kernel in found if re.search(pattern, str(kernel))]
        if found:
            kernels += [Kernel(lab, SOLUTION, ROOT / "solutions" / lab.name / "kernel.cl"), *found]
    if not kernels:
        matching = f" that matches '{pattern}'" if pattern else ""
        raise Refusal(f"{folder} has no kernel LAB/NAME.cl{matching}")
    return kernels


@dataclass
class Table:
    """A CSV file with a row of figures for each LAB/NAME, under a line that says whose they are."""
    origin: str
    rows: dict[str, Figures]

    @staticmethod
    def read(path: Path) -> "Table":
        if not path.is_file():
            raise Refusal(f"there is no {path}; the steps count and time write these files")
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        if not lines or not lines[0].startswith("# "):
            raise Refusal(f"{path} must open with '# ' and the source of its figures")
        table = Table(lines[0][2:], {})
        for row in csv.DictReader(lines[1:]):
            name = row.pop("kernel", None)
            if name is None:
                raise Refusal(f"{path} has no column 'kernel' between commas")
            table.rows[name] = {key: parse_figure(path, key, text) for key, text in row.items()}
        return table

    def write(self, path: Path) -> None:
        text = io.StringIO()
        text.write(f"# {self.origin}\n")
        columns = dict.fromkeys(key for figures in self.rows.values() for key in figures)
        writer = csv.DictWriter(text, ["kernel", *columns], restval="0", lineterminator="\n")
        writer.writeheader()
        for name, figures in sorted(self.rows.items()):
            writer.writerow({"kernel": name, **{key: f"{x:.15g}" for key, x in figures.items()}})
        path.write_text(text.getvalue(), encoding="utf-8")


def parse_figure(path: Path, column: str, text: object) -> float:
    try:
        figure = float(str(text))
    except ValueError:
        figure = math.nan
    if not 0 <= figure < math.inf:
        raise Refusal(f"{path}: '{text}' is no figure for {column}")
    return figure
