#!/usr/bin/env python3
"""Run a link of held.ll, and check how many of its units are compiled at once.

usage: held_workers.py COUNT [--tokens TEXT] [--signal NAME [--group]] -- COMMAND...

This writes held.ll, whose kernels each include a pipe in their assembly, so that a worker stays in
its unit until it is let go. COUNT workers must arrive, and no more.

--tokens runs a jobserver with one token for each character; all must come back. --signal is sent
while the workers are held, to the command or its process group. The command must then end by it,
and leave no file and no process.
"""

import argparse
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from lib.checking import demand

KERNELS = 6


def write_module():
    pipes = [Path(f"gate-{number}").resolve() for number in range(KERNELS)]
    lines = ['target triple = "amdgcn-amd-amdhsa"']
    for number, pipe in enumerate(pipes):
        pipe.unlink(missing_ok=True)
        os.mkfifo(pipe)
        lines += [
            f"define protected amdgpu_kernel void @k{number}() {{",
            f'  call void asm sideeffect ".include \\22{pipe.name}\\22", ""()',
            "  ret void\n}",
        ]
    Path("held.ll").write_text("\n".join(lines) + "\n")
    subprocess.run(["opt", "held.ll", "-o", "held.bc"], check=True)
    return pipes


def hold_arrivals(pipes, held):
    """A pipe opens for writing only once it has a reader."""
    for pipe in set(pipes) - held.keys():
        with suppress(OSError):
            held[pipe] = os.open(pipe, os.O_WRONLY | os.O_NONBLOCK)
    time.sleep(0.01)


def let_go(held):
    while held:
        os.close(held.popitem()[1])


def start_jobserver(tokens):
    Path("jobs").unlink(missing_ok=True)
    os.mkfifo("jobs")
    server = os.open("jobs", os.O_RDWR | os.O_NONBLOCK)
    os.write(server, tokens.encode())
    os.environ["MAKEFLAGS"] = f"-j{len(tokens) + 1} --jobserver-auth=fifo:jobs"
    return server


def processes_in(session):
    found = []
    for entry in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(entry.name)) == session:
                found.append((entry / "cmdline").read_text())
    return found


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--tokens")
    parser.add_argument("--signal", type=lambda name: signal.Signals[f"SIG{name}"])
    parser.add_argument("--group", action="store_true")
    parser.add_argument("command", nargs="+")
    given = parser.parse_args()

    pipes, held = write_module(), {}
    server = start_jobserver(given.tokens) if given.tokens is not None else None
    Path("tmp").mkdir(exist_ok=True)
    os.environ["TMPDIR"] = str(Path("tmp").resolve())
    os.environ["KERF_BUCKET_SIZE"] = "1"
    before = set(Path().rglob("*"))
    # A test run in the background or under nohup inherits ignored signals, which kerf respects.
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)
    link = subprocess.Popen(given.command, start_new_session=True)

    deadline = time.monotonic() + 120
    while len(held) < given.count and link.poll() is None and time.monotonic() < deadline:
        hold_arrivals(pipes, held)
    for _ in range(30):
        hold_arrivals(pipes, held)
    arrived = len(held)

    if given.signal:
        (os.killpg if given.group else os.kill)(link.pid, given.signal)
        demand("status", link.wait(120), -given.signal)
        demand("new files", set(Path().rglob("*")) - before, set())
    while link.poll() is None:
        let_go(held)
        hold_arrivals(pipes, held)
    demand("workers at once", arrived, given.count)
    demand("processes", processes_in(link.pid), [])
    if not given.signal:
        demand("status", link.returncode, 0)
    if server is not None:
        os.write(server, b".")
        demand("tokens", sorted(os.read(server, 100).decode()), sorted(given.tokens + "."))


if __name__ == "__main__":
    main()
