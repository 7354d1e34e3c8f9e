"""Runs a device link with a toolchain's lld alone, and with kerf's drop-in before it."""

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from .measure import Command, Runner, Usage
from .report import Section, usage_cells
from .simulate import Stats

# Those of bench/corpus/gpu/build.sh.
LINK_FLAGS = (
    "-m elf64_amdgpu --no-undefined -shared -plugin-opt=mcpu=gfx90a -plugin-opt=O3 --lto-CGO3"
)
INTERNALIZE = "-plugin-opt=-amdgpu-internalize-symbols"
COLD, UNCHANGED, LEFT_TO_LLD = "cold", "unchanged", "left to lld"
COLUMNS = ["Module", "Tool", "Wall", "CPU", "Peak memory"]


@dataclass(frozen=True)
class Link:
    usage: Usage
    stats: Stats = field(default_factory=dict)


@dataclass(frozen=True)
class Linkers:
    runner: Runner
    toolchain: Path
    """The folder of the clang and the lld."""

    def lld(self, arguments: Command, partitions: int) -> Link:
        lld = self.toolchain / "ld.lld"
        return Link(self.runner.once([lld, *arguments, f"--lto-partitions={partitions}"]))

    def kerf(self, arguments: Command, state: str) -> Link:
        tools = Path(subprocess.check_output(["kerf", "tools"], text=True).rstrip("\n"))
        cache, report = self.runner.cache, self.runner.scratch / "stats.json"
        report.unlink(missing_ok=True)
        if state in (COLD, LEFT_TO_LLD):
            self.runner.keep_only_toolchain()
        settings = [
            "-uKERF_OPTIMIZE",
            "KERF_NO_CACHE=0",
            f"KERF_CACHE_DIR={cache}",
            f"KERF_STATS={report}",
            f"KERF_LLD={self.toolchain / 'ld.lld'}",
        ]
        usage = self.runner.once(["env", *settings, tools / "ld.lld", *arguments])
        stats: Stats = json.loads(report.read_text()) if report.exists() else {}
        outcome = "hit" if state == UNCHANGED else "miss"
        if state != LEFT_TO_LLD and stats.get("cache") != outcome:
            sys.exit(f"bench: kerf did not serve the link as a {outcome}")
        return Link(usage, stats)


def fastest(links: Iterable[Link]) -> Link:
    return min(links, key=lambda link: link.usage.wall_seconds)


def add_row(section: Section, module: str, what: str, usage: Usage, *more: str) -> None:
    section.rows.append([module, what, *usage_cells(usage)[:3], *more])
