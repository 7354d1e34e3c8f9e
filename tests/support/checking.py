"""What the checkers share: running tools, and splitting a module."""

import subprocess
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
