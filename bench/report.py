"""Results as Markdown tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from .measure import Usage

USAGE_COLUMNS = ["Wall", "CPU", "Peak memory", "Output"]


@dataclass(frozen=True)
class Target:
    name: str
    ratio: float
    relation: Literal["at least", "at most"]
    bound: float

    @property
    def met(self) -> bool:
        return self.ratio >= self.bound if self.relation == "at least" else self.ratio <= self.bound


@dataclass
class Section:
    title: str
    method: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    targets: list[Target] = field(default_factory=list)


def usage_cells(usage: Usage) -> list[str]:
    return [
        f"{usage.wall_seconds:.2f} s",
        f"{usage.cpu_seconds:.2f} s",
        f"{usage.peak_bytes / 1e6:.0f} MB",
        f"{usage.output_bytes / 1e6:.1f} MB",
    ]


def table(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def render(section: Section) -> str:
    return f"## {section.title}\n\n{section.method}\n\n{table(section.columns, section.rows)}"


def render_targets(targets: Sequence[Target]) -> str:
    rows = [
        [t.name, f"{t.ratio:.2f}x", f"{t.relation} {t.bound:g}x", "met" if t.met else "**missed**"]
        for t in targets
    ]
    return f"## Targets\n\n{table(['Ratio', 'Measured', 'Target', 'Result'], rows)}"
