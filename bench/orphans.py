"""Account for the processes that outlive a command: paused front ends, and their forks."""

import ctypes
import os
import resource
import sys
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
POLL_SECONDS, PATIENCE_SECONDS = 0.05, 10


def adopt() -> None:
    """Makes this process the parent of whatever its commands leave behind."""
    one, zero = ctypes.c_ulong(1), ctypes.c_ulong(0)
    if ctypes.CDLL(None, use_errno=True).prctl(PR_SET_CHILD_SUBREAPER, one, zero, zero, zero):
        raise OSError(ctypes.get_errno(), "cannot become a subreaper")


def descendant_ticks() -> dict[int, int]:
    """The CPU time of each descendant that is not yet reaped, with that of those it has reaped."""
    children = defaultdict(list)
    for folder in Path("/proc").glob("[0-9]*/"):
        with suppress(FileNotFoundError, ProcessLookupError):
            fields = (folder / "stat").read_bytes().rpartition(b")")[2].split()
            parent, times = int(fields[1]), fields[11:15]
            children[parent].append((int(folder.name), sum(map(int, times))))
    found = list(children[os.getpid()])
    for process, _ in found:
        found += children[process]
    return dict(found)


def cpu_seconds() -> float:
    """The CPU time of all descendants so far, alive or not."""
    # A fork is still freeing its memory when its command ends, so wait for the figures to rest.
    before, ticks = dict[int, int](), descendant_ticks()
    while ticks != before:
        time.sleep(POLL_SECONDS)
        before, ticks = ticks, descendant_ticks()
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    return reaped.ru_utime + reaped.ru_stime + sum(ticks.values()) / os.sysconf("SC_CLK_TCK")


def reap() -> None:
    """Waits until no child is left."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    with suppress(ChildProcessError):
        while time.monotonic() < deadline:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                time.sleep(POLL_SECONDS)
        sys.exit(f"bench: these processes outlived `kerf stop`: {sorted(descendant_ticks())}")
