"""What the checkers share: running tools, reporting differences, and going through seeds."""

import argparse
import os
import random
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path


class Mismatch(Exception):
    """The split program differs from the unsplit one, or does not build."""


class NoReference(Mismatch):
    """LLVM's own tools cannot build the input, so there is nothing to compare kerf's result to."""


def expect(condition, problem):
    if not condition:
        raise Mismatch(problem)


def demand(what, actual, expected):
    if actual != expected:
        raise Mismatch(f"{what}: {actual!r}, expected {expected!r}")


def differences(expected, actual):
    """Describes each key whose value differs."""
    for key in sorted(expected.keys() | actual.keys()):
        wanted, got = expected.get(key), actual.get(key)
        if wanted == got:
            continue
        if isinstance(wanted, list) and isinstance(got, list):
            wanted, got = Counter(wanted) - Counter(got), Counter(got) - Counter(wanted)
            wanted, got = list(wanted)[:3], list(got)[:3]
        yield f"{key} has {str(got)[:300]}, expected {str(wanted)[:300]}"


@contextmanager
def building_reference():
    try:
        yield
    except Mismatch as problem:
        raise NoReference(f"the reference does not build: {problem}") from None


def run(*command, stderr=subprocess.PIPE, variables=None):
    """Returns the standard output. The variables are added to the command's environment."""
    name = Path(command[0]).name
    try:
        done = subprocess.run(
            command,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=os.environ | (variables or {}),
            errors="replace",
            timeout=300,
        )
    except subprocess.TimeoutExpired:
        raise Mismatch(f"{name} timed out") from None
    if done.returncode:
        message = (done.stderr or done.stdout).partition("PLEASE submit a bug report")[0]
        raise Mismatch(f"{name} exited with {done.returncode}: {message.rstrip()}")
    return done.stdout


class Seed:
    """A seed's number, its random numbers, and the features that its input has."""

    def __init__(self, number, known=(), chosen=None, without=()):
        self.number, self.rng = number, random.Random(number)
        if chosen is None:
            density = self.stream("density").choice([0.15, 0.3, 0.5])
            chosen = [name for name in known if self.stream(f"has {name}").random() < density]
        self.features = [name for name in known if name in chosen and name not in without]

    def stream(self, purpose):
        """Random numbers that stay the same whatever else is drawn from the seed."""
        return random.Random(f"{self.number} {purpose}")

    def __str__(self):
        return f"seed {self.number}" + (f" ({','.join(self.features)})" if self.features else "")


def check_seeds(usage, check, features=()):
    """The main function of `SCRIPT PROGRAM FOLDER FIRST-SEED COUNT`.

    Calls check(program, seed, folder) with a new folder, which is kept only if the seed fails.
    A seed draws its own features, unless --features names them. --without turns some off.
    """

    def names(text):
        given = [name for name in text.split(",") if name]
        if unknown := [name for name in given if name not in features]:
            raise argparse.ArgumentTypeError(f"{unknown[0]} is not one of {', '.join(features)}")
        return given

    parser = argparse.ArgumentParser(usage=usage)
    parser.add_argument("program")
    parser.add_argument("root", type=Path)
    parser.add_argument("first", type=int)
    parser.add_argument("count", type=int)
    parser.add_argument("--features", type=names)
    parser.add_argument("--without", type=names, default=[])
    given = parser.parse_args()

    failed = unbuilt = 0
    for number in range(given.first, given.first + given.count):
        seed = Seed(number, features, given.features, given.without)
        folder = given.root / str(number)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            check(given.program, seed, folder)
            shutil.rmtree(folder)
        except Mismatch as problem:
            print(f"FAIL {seed}: {problem}", flush=True)
            failed += 1
            unbuilt += isinstance(problem, NoReference)
    without_reference = f" ({unbuilt} for lack of a reference)" if unbuilt else ""
    print(f"{given.count - failed} passed, {failed} failed{without_reference}")
    sys.exit(1 if failed else 0)
