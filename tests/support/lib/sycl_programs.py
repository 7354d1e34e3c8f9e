"""Builds the SYCL test programs, which commands/sycl_check.py describes, with Intel's driver."""

import fcntl
import hashlib
import os
import shlex
import shutil
import sys
from pathlib import Path

from lib.checking import Mismatch, run

SPLIT_FLAG = "-fsycl-device-code-split="
# The driver runs this as its sycl-post-link.
CHECKER = Path(__file__).resolve().parent.parent / "commands/sycl_check.py"


def read_header(program):
    """The program's compiler flags, and its second line."""
    flags, note = (
        (program / "main.cpp" if program.is_dir() else program).read_text().split("\n")[:2]
    )
    return shlex.split(flags.removeprefix("// flags:")), note


def compile_objects(program, flags, cache):
    """Compiling takes most of a test's time and does not involve kerf, so objects are kept."""
    files = sorted(p for p in program.iterdir() if p.is_file()) if program.is_dir() else [program]
    key = repr([run("icpx", "--version"), flags, [(p.name, p.read_bytes()) for p in files]])
    folder = cache / f"{program.stem}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    objects = {source: folder / f"{source.stem}.o" for source in files if source.suffix == ".cpp"}
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for source, target in objects.items():
            if not target.exists():
                unfinished = folder / "unfinished.o"
                run("icpx", "-fsycl", *flags, "-c", source, "-o", unfinished)
                unfinished.rename(target)
    return list(objects.values())


def link_with_both(tools, arguments, scratch):
    """Link scratch/program from kerf's images, comparing them with Intel's on the way."""
    calls, stand_in = scratch / "calls", scratch / "sycl-post-link"
    calls.mkdir()
    command = shlex.join([sys.executable, str(CHECKER), "--as-tool"])
    stand_in.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    stand_in.chmod(0o755)
    os.environ.update(
        CHECK_CALLS=str(calls),
        CHECK_REFERENCE=str(Path(shutil.which("icpx")).parent / "compiler/sycl-post-link"),
        CHECK_CANDIDATE=str(tools.absolute() / "sycl-post-link"),
    )
    run("icpx", "-fsycl", *arguments, "-B", scratch, "-o", scratch / "program")
    if not any(calls.iterdir()):
        raise Mismatch("the driver never called the tool")
    return scratch / "program"
