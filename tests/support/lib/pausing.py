"""Small projects that are compiled warm and cold, and the paused processes that they leave."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice
from pathlib import Path

from lib.checking import Mismatch, demand, expect

FLAGS = "--no-default-config --target=x86_64-linux-gnu -std=c++17 -O1 --offload-arch=gfx90a"
BARE = ["-nogpuinc", "-nogpulib"]
RUNTIME = (Path(__file__).resolve().parents[2] / "driver/Inputs/runtime.h").read_text()
COLD = {"KERF_NO_CACHE": "1"}


def kernel(number, start='#include "runtime.h"\n'):
    return f"{start}__global__ void kernel(int *p) {{ *p = {number}; }}\n"


def wait_until(condition, what):
    deadline = time.monotonic() + 20
    while not (result := condition()):
        expect(time.monotonic() < deadline, f"waited in vain until {what}")
        time.sleep(0.02)
    return result


def expect_same(warm, cold):
    for name in cold:
        sides = [str(side[name]).split("\\n") for side in (cold, warm)]
        lines = islice(unified_diff(*sides, "cold", "warm", lineterm="", n=1), 20)
        expect(warm[name] == cold[name], "\n".join([f"{name} differs", *(x[:200] for x in lines)]))


@dataclass
class Outcome:
    status: int
    messages: str
    output: bytes
    choices: list
    counters: Counter
    lookups: tuple = ()

    def says(self, words):
        return any(words in choice for choice in self.choices)


class Project:
    """A folder with a cache of its own, whose paused processes end with the `with` block."""

    def __init__(self, folder, compiler="clang++", flags=BARE):
        self.folder = Path(folder).absolute()
        shutil.rmtree(self.folder, ignore_errors=True)
        self.command = [str(compiler), *FLAGS.split(), *flags, "-c"]
        self.variables = {"KERF_CACHE_DIR": str(self.folder / "cache"), "PWD": str(self.folder)}
        self.kerf, self.jobs, self.written = "kerf", {}, 0
        self.write("runtime.h", RUNTIME)
        self.write("gpu.bin", "code")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run(self.kerf, "stop")

    def write(self, name, text, by_rename=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        target = path.with_name("saved.tmp") if by_rename else path
        target.write_bytes(text.encode())
        if by_rename:
            target.replace(path)
        self.written = time.monotonic()

    def link(self, name, target):
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).symlink_to(target)

    def start(self, *command, variables=None, **options):
        # kerf does not trust a file that could still change within the same tick of the clock.
        time.sleep(max(0, self.written + 0.025 - time.monotonic()))
        streams = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.PIPE,
        }
        environment = os.environ | self.variables | (variables or {})
        return subprocess.Popen(command, cwd=self.folder, env=environment, **streams | options)

    def run(self, *command, **options):
        process = self.start(*command, **options)
        try:
            out, err = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            process.kill()
            raise Mismatch(f"{command[0]} has not ended, or its streams are still open") from None
        return {"status": process.returncode, "stdout": out, "messages": err}

    def take(self, name):
        with suppress(FileNotFoundError):
            contents = (self.folder / name).read_bytes()
            (self.folder / name).unlink()
            return contents

    def build(self, source, *flags, variables=None, within=()):
        """Runs a whole command through kerf. Returns all that it gives, and its outcome."""
        command = [*within, self.kerf, *self.command, *flags, source, "-o", "out.o"]
        given = self.run(*command, variables={"KERF_STATS": "stats.json"} | (variables or {}))
        given |= {"dependency file": self.take("out.d"), "object": self.take("out.o")}
        stats = json.loads(self.take("stats.json") or "{}")
        notes = stats.get("choices", []), Counter(stats.get("counters"))
        return given, Outcome(given["status"], given["messages"].decode(), given["object"], *notes)

    def compile(self, source, *flags, forks=None, status=0, variables=None, within=()):
        """Compares a whole command with a cold one. So many of its front ends must be forks."""
        warm, outcome = self.build(source, *flags, variables=variables, within=within)
        expect_same(warm, self.build(source, *flags, variables=(variables or {}) | COLD)[0])
        expect(status in (None, outcome.status), f"status {outcome.status}: {outcome.messages}")
        if forks is not None:
            demand(f"forks, with {outcome.choices}", outcome.counters["front_end_hit"], forks)
        return outcome

    def job(self, side, *words):
        if words not in self.jobs:
            plan = self.run(*self.command, *words, "-o", "out.o", "-###")["messages"].decode()
            self.jobs[words] = [shlex.split(line) for line in plan.split("\n") if '"-cc1"' in line]
        job = self.jobs[words][side == "host"]
        if "-fcuda-include-gpubinary" in job:
            job[job.index("-fcuda-include-gpubinary") + 1] = "gpu.bin"
        return [re.sub("^(-fembed-offload-object=).*", r"\1gpu.bin", word) for word in job]

    def front_end(
        self,
        source,
        *flags,
        side="device",
        fork=None,
        says=None,
        variables=None,
        may_be_silent=False,
    ):
        """Compares a front end's IR, messages and dependency file with those of the plain one.

        kerf must give the reason that it `says`, and otherwise have none to run a second time.
        """
        command, runs = ["kerf-run-front-end", "report", *self.job(side, *flags, source)], []
        for more in (COLD, {}):
            runs.append(self.run(*command, variables=(variables or {}) | more))
            runs[-1]["dependency file"] = self.take("out.d")
        cold, warm = runs
        report = self.take("report").decode().splitlines()
        choices, lookups = (
            [line.partition(" ")[2] for line in report if line.startswith(kind)]
            for kind in ("choice ", "lookup ")
        )
        messages = cold["messages"].decode()
        outcome = Outcome(
            cold["status"], messages, warm["stdout"], choices, Counter(report), lookups
        )
        # After an error kerf leaves the command to the compiler, so only the status counts.
        expect_same(warm, {"status": 1} if cold["status"] else cold)
        expect(cold["status"] == 0 or "error" in (says or ""), messages)
        if says and not cold["status"] and (choices or not may_be_silent):
            expect(outcome.says(says), f"only {choices}")
        expect(says or not outcome.says("again"), f"{choices}")
        expect(fork in (None, report[0] == "fork"), f"the run is '{report[0]}', with {choices}")
        return outcome

    def processes(self, name="kerf-paused"):
        """Returns the ids of the living processes of that name that have this project's cache."""
        mark, found = os.fsencode(f"KERF_CACHE_DIR={self.variables['KERF_CACHE_DIR']}"), []
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_named = (entry / "comm").read_text().strip() == name
                if is_named and mark in (entry / "environ").read_bytes().split(b"\0"):
                    found.append(int(entry.name))
        return found


def run_cases(cases):
    """The main function of `SCRIPT FOLDER [CASE...]`. Each `test_` function gets a new project."""
    failed = False
    for name, case in cases.items():
        if name.startswith("test_") and name in (sys.argv[2:] or [name]):
            try:
                with Project(Path(sys.argv[1], name)) as project:
                    case(project)
            except (AssertionError, Mismatch):
                traceback.print_exc()
                failed = True
    sys.exit(failed)
