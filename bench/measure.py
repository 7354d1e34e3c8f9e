"""Run a command in an empty folder, and measure what it takes and what it writes."""

import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from statistics import median

from .orphans import cpu_seconds, reap

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Usage:
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: float
    output_bytes: float


@dataclass(frozen=True)
class Runner:
    scratch: Path
    repeats: int

    @property
    def output(self) -> Path:
        """The working folder of each command; it holds what the latest one wrote."""
        return self.scratch / "output"

    @property
    def cache(self) -> Path:
        return self.scratch / "cache"

    @property
    def with_cache(self) -> Command:
        """The words that make the command after them use that cache."""
        return ["env", "KERF_NO_CACHE=0", f"KERF_CACHE_DIR={self.cache}"]

    def stop_paused(self) -> None:
        subprocess.run([*self.with_cache, "kerf", "stop"], stdout=subprocess.DEVNULL, check=True)
        reap()

    def empty_cache(self) -> None:
        self.stop_paused()
        shutil.rmtree(self.cache, ignore_errors=True)

    def keep_only_toolchain(self) -> None:
        """A user's cache knows the toolchain's fingerprint from the first command on."""
        self.stop_paused()
        for entry in self.cache.glob("v1/llvmcache-*"):
            entry.unlink()

    def run(self, command: Command) -> Usage:
        if self.output.exists():
            shutil.rmtree(self.output)
        self.output.mkdir()
        log = self.scratch / "log"
        cpu_before = cpu_seconds()
        with log.open("w") as sink:
            start = time.perf_counter()
            process = subprocess.Popen(command, cwd=self.output, stdout=sink, stderr=sink)
            # A child's peak starts from this process's own, so keep no module in memory here.
            used = wait_for(process)
            wall = time.perf_counter() - start
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command, log.read_text())
        written = folder_bytes(self.output)
        return Usage(wall, cpu_seconds() - cpu_before, used.ru_maxrss * 1024, written)

    def once(self, command: Command) -> Usage:
        return replace(self, repeats=1).compare(command)[0]

    def cpu_on_one_core(self, *commands: Command) -> list[float]:
        """The CPU times of commands that share one core, and so meet the same drift of its speed.
        With a busy core beside it, a core of a virtual machine takes up to a quarter longer."""
        pin = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        running = [subprocess.Popen([*pin, *command], cwd=self.scratch) for command in commands]
        times = []
        for process in running:
            used = wait_for(process)
            if process.returncode:
                raise subprocess.CalledProcessError(process.returncode, process.args)
            times.append(used.ru_utime + used.ru_stime)
        return times

    def compare(self, *commands: Command) -> list[Usage]:
        """Each command's medians. They take turns, so that a slow spell hits all alike."""
        for command in commands:
            print("bench: timing", *command, file=sys.stderr)
        rounds = [[self.run(command) for command in commands] for _ in range(self.repeats)]
        return [medians(runs) for runs in zip(*rounds, strict=True)]


def wait_for(process: subprocess.Popen[bytes]) -> resource.struct_rusage:
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return used


def medians(runs: Sequence[Usage]) -> Usage:
    return Usage(*(median(values) for values in zip(*map(astuple, runs), strict=True)))


def folder_bytes(folder: str | Path) -> int:
    with os.scandir(folder) as entries:
        return sum(folder_bytes(e.path) if e.is_dir() else e.stat().st_size for e in entries)
