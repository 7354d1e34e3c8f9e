"""What a link would take with as many workers as it can use, from measured times."""

from typing import Any

Stats = dict[str, Any]


def critical_path_seconds(stats: Stats) -> float:
    """The serial phases, and the longest chain of tasks. A task waits only for earlier ones."""
    ends: list[float] = []
    callables_end = 0.0
    for unit in stats["units"]:
        start = max((ends[needed] for needed in unit["needs"]), default=0.0)
        ends.append(max(start, callables_end * unit["waitsForAllFunctions"]) + unit["seconds"])
        if unit["callable"]:
            callables_end = max(callables_end, ends[-1])
    parallel = sum(phase["seconds"] for phase in stats["phases"] if phase["name"] == "compile")
    return float(stats["seconds"] - parallel + max(ends, default=0.0))
