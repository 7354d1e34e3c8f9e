"""usage: tidy.py CLANG-TIDY BUILD-FOLDER SOURCE...

Runs clang-tidy on the sources, and fails if it finds anything. Nearly all of its time goes to
headers, so the files of a folder are checked as one. Only if that finds something are they checked
one by one, which gives the true places and excuses two files that use one private name.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Flags = tuple[str, ...]


def read_flags(build: Path) -> dict[Path, Flags]:
    """Returns each source's compiler and flags, without the header that another clang has built."""
    unwanted = r' (-Xclang -include(-pch)? -Xclang|-o|-c) ("[^"]*"|\S+)'
    entries = json.loads((build / "compile_commands.json").read_text())
    return {
        Path(entry["file"]): tuple(shlex.split(re.sub(unwanted, "", entry["command"])))
        for entry in entries
    }


def join(sources: list[Path]) -> bytes:
    """The project's headers come first, so that no file's private names are seen in them."""
    text = b"".join(source.read_bytes() for source in sources)
    return b"".join(re.findall(rb'(?m)^#include "(?!llvm/).*\.h"\n', text)) + text


def write_batches(build: Path, work: Path, names: list[str]) -> dict[Path, list[Path]]:
    """Returns each file to check with the sources that it has, and writes their commands."""
    known = read_flags(build)
    batches: dict[tuple[Path, Flags], list[Path]] = defaultdict(list)
    for source in sorted(Path(name).absolute() for name in names):
        # A file that this build leaves out gets the flags of the one with the most alike path.
        nearest = max(known, key=lambda other: len(os.path.commonprefix([other, source])))
        is_program = b"\nint main(" in source.read_bytes()
        batches[source if is_program else source.parent, known[nearest]].append(source)

    commands, joined = [], {}
    for number, ((_, flags), sources) in enumerate(batches.items()):
        path = sources[0]
        if len(sources) > 1:
            path = work / f"joined-{number}.cpp"
            path.write_bytes(join(sources))
        joined[path] = sources
        commands += [
            {"directory": str(build), "file": str(file), "arguments": [*flags, "-c", str(file)]}
            for file in dict.fromkeys([path, *sources])
        ]
    (work / "compile_commands.json").write_text(json.dumps(commands))
    return joined


def main() -> int:
    program, build, *names = sys.argv[1:]
    work = Path(build, "lint")
    work.mkdir(exist_ok=True)
    joined = write_batches(Path(build), work, names)

    def findings(file: Path) -> str:
        command = [program, "--quiet", "--config-file=.clang-tidy", "-p", str(work), str(file)]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        return f"{run.stdout}{run.stderr}{file}: not clean\n" if run.returncode else ""

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        largest_first = sorted(joined, key=lambda path: -path.stat().st_size)
        report, suspects = "", []
        for path, found in zip(largest_first, pool.map(findings, largest_first), strict=True):
            if len(joined[path]) == 1:
                report += found
            elif found:
                reason = found.partition("\n")[0]
                print(f"checking {joined[path][0].parent} file by file: {reason}", flush=True)
                suspects += joined[path]
        report += "".join(pool.map(findings, suspects))
    print(report, end="")
    return 1 if report else 0


if __name__ == "__main__":
    sys.exit(main())
