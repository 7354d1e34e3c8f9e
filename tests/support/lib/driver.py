"""Compares a compiler's command through kerf with the same command alone."""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from difflib import unified_diff
from itertools import islice
from pathlib import Path

from lib.checker import check_code
from lib.checking import NoReference, demand, expect, run
from lib.code_objects import embedded_code_objects
from lib.comparisons import LINK

BITCODE = b"BC\xc0\xde"
# The driver derives this id from its arguments, which differ by -###.
SAME_ID = "-cuid=same"


@dataclass(frozen=True)
class Built:
    output: bytes
    messages: str
    dependencies: str
    stats: dict


def build(command, folder, **variables):
    """Runs the command in the folder, so that both builds name the same files."""
    files = [folder / name for name in ("out", "out.d", "stats.json")]
    for file in files:
        file.unlink(missing_ok=True)
    done = subprocess.run(
        [*command, "-MD", "-MF", "out.d", "-o", "out"],
        cwd=folder,
        env=os.environ | {"KERF_STATS": "stats.json"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode and not variables:
        raise NoReference(done.stdout)
    expect(done.returncode == 0, done.stdout)
    stats = json.loads(files[2].read_text()) if variables else {}
    # Some releases write none for a device job alone.
    dependencies = files[1].read_text() if files[1].exists() else ""
    return Built(files[0].read_bytes(), done.stdout, dependencies, stats)


def build_through_kerf(command, folder, **variables):
    """Builds cold and then warm, and returns the cold build."""
    variables |= {"KERF_CACHE_DIR": str(folder / "cache"), "KERF_NO_CACHE": "0"}
    cold = build(["kerf", *command], folder, **variables)
    demand("the reason to run it unchanged", cold.stats["command"].get("reason"), None)
    warm = build(["kerf", *command], folder, **variables | {"KERF_JOBS": "1"})
    demand("misses of the warm build", warm.stats["misses"], 0)
    expect(warm.output == cold.output, "the warm build's bytes differ")
    demand("messages of the warm build", warm.messages, cold.messages)
    return cold


def extract_code(output, clang, stem):
    """Returns a file for each code object. Bitcode is compiled as a link would, if there is lld."""
    files = embedded_code_objects(output)
    paths = [Path(f"{stem}-{number}") for number in range(len(files) or 1)]
    for path, contents in zip(paths, files or [output], strict=True):
        path.write_bytes(contents)
    if output.startswith(BITCODE):
        (path,) = paths
        if (lld := clang.with_name("ld.lld")).exists():
            run(lld, *LINK, "-z", "undefs", path, "-o", path)
        else:
            triple = re.findall(rb"(?:amdgcn|amdgpu[\d.a-f]*)-amd-amdhsa", output)[-1].decode()
            flags = ["-cc1", "-triple", triple, "-target-cpu", "gfx90a", "-O3", "-emit-obj"]
            run(clang, *flags, "-mrelocation-model", "pic", "-x", "ir", path, "-o", f"{path}.o")
            run("ld.lld", "-shared", f"{path}.o", "-o", path)
    return paths


def first_lines(messages):
    """Leaves out the quoted source, the carets and the include stacks."""
    quoted = re.compile(r" *\d* \|( |$)|In file included from ")
    return [line for line in messages.splitlines(keepends=True) if not quoted.match(line)]


def check_command(command, folder, **variables):
    """Returns how many buckets there are, and the checker's pair for each kernel."""
    folder.mkdir(parents=True)
    command = [*command, SAME_ID]
    expected, actual = build(command, folder), build_through_kerf(command, folder, **variables)
    lines = [first_lines(side.messages) for side in (expected, actual)]
    expect(lines[0] == lines[1], "".join(islice(unified_diff(*lines), 40)))
    demand("dependencies", actual.dependencies, expected.dependencies)
    kernels = []
    sides = {"expected": expected, "actual": actual}
    files = [extract_code(side.output, command[0], folder / name) for name, side in sides.items()]
    for theirs, ours in zip(*files, strict=True):
        kernels += check_code(theirs, ours)
        if "-g" in command:
            run("llvm-dwarfdump", "--verify", "--quiet", ours)
            expect(b"kerf." not in ours.read_bytes(), "a placeholder is left")
    return sum(unit["functions"] > 0 for unit in actual.stats["units"]), kernels
