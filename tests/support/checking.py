"""What the checkers share: running tools, and splitting a module."""

import random
import shutil
import subprocess
import sys
from pathlib import Path


class Mismatch(Exception):
    """The split program differs from the unsplit one, or does not build."""


def run(*command, stderr=subprocess.PIPE):
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command, stdout=subprocess.PIPE, stderr=stderr, errors="replace", timeout=300
        )
    except subprocess.TimeoutExpired:
        raise Mismatch(f"{name} timed out") from None
    if done.returncode:
        raise Mismatch(f"{name} exited with {done.returncode}: {done.stderr or done.stdout}")
    return done.stdout


def split(kerf, module, count, folder):
    run(kerf, "split", module, "--parts", str(count), "-o", folder)
    return sorted(folder.glob("part-*.bc"))


def check_seeds(usage, check):
    """The main function of `SCRIPT PROGRAM FOLDER FIRST-SEED COUNT`.

    Calls check(program, rng, folder, seed) with a new folder, which is kept only if it fails.
    """
    if len(sys.argv) != 5:
        sys.exit(usage)
    program, root, first, count = sys.argv[1], Path(sys.argv[2]), *map(int, sys.argv[3:])
    failed = 0
    for seed in range(first, first + count):
        folder = root / str(seed)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            check(program, random.Random(seed), folder, seed)
            shutil.rmtree(folder)
        except Mismatch as problem:
            print(f"FAIL seed {seed}: {problem}", flush=True)
            failed += 1
    print(f"{count - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)
