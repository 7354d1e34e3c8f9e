"""What a link would take with more workers than this machine has, from measured times."""

import heapq
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .measure import Runner

LLC = ["llc", "-O3", "-mcpu=gfx90a", "-relocation-model=pic", "-filetype=obj", "-o", "out.o"]

Stats = dict[str, Any]


def dependencies(units: Sequence[Stats]) -> list[set[int]]:
    """What each unit waits for. All of that has a lower number."""
    needs = []
    callables: set[int] = set()
    for number, unit in enumerate(units):
        needs.append(set(unit["needs"]) | (callables if unit["waitsForAllFunctions"] else set()))
        if unit["callable"]:
            callables.add(number)
    return needs


def schedule(units: Sequence[Stats], needs: Sequence[set[int]], workers: int) -> float:
    """When the last unit ends. As in kerf, the longest chain of instructions goes first."""
    followers: list[list[int]] = [[] for _ in units]
    chain = [0] * len(units)
    for unit in reversed(range(len(units))):
        longest = max((chain[follower] for follower in followers[unit]), default=0)
        chain[unit] = units[unit]["instructions"] + 1 + longest
        for needed in needs[unit]:
            followers[needed].append(unit)

    waiting = [len(needed) for needed in needs]
    ready = sorted((-chain[unit], unit) for unit, count in enumerate(waiting) if not count)
    running: list[tuple[float, int]] = []
    now = 0.0
    while ready or running:
        while ready and len(running) < workers:
            _, unit = heapq.heappop(ready)
            heapq.heappush(running, (now + units[unit]["seconds"], unit))
        now, unit = heapq.heappop(running)
        for follower in followers[unit]:
            waiting[follower] -= 1
            if not waiting[follower]:
                heapq.heappush(ready, (-chain[follower], follower))
    return now


def phase_seconds(stats: Stats, name: str) -> float:
    return float(sum(phase["seconds"] for phase in stats["phases"] if phase["name"] == name))


def largest_partition_seconds(runner: Runner, module: Path, count: int) -> float:
    runner.run(["llvm-split", "-mtriple=amdgcn-amd-amdhsa", f"-j{count}", module, "-o", "part-"])
    largest = max(runner.output.iterdir(), key=lambda part: part.stat().st_size)
    return runner.once([*LLC, largest.replace(runner.scratch / "largest.bc")]).wall_seconds


def kerf_seconds(stats: Stats, workers: int) -> float:
    serial = float(stats["seconds"]) - phase_seconds(stats, "compile")
    return serial + schedule(stats["units"], dependencies(stats["units"]), workers)
