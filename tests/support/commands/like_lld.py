#!/usr/bin/env python3
"""Link with the drop-in and with the real lld, and check that the results agree.

usage: like_lld.py TOOLS OUTCOME PROGRAM ARGUMENT...

PROGRAM is lld or ld.lld, in the folder TOOLS and on PATH. The arguments must say `-o out`. The
cache is `cache` in the working folder. Exit codes and messages must be lld's; the messages are
printed. OUTCOME is one of:

  miss, hit   kerf serves the link. Exports, data, kernel resources, instructions and ELF flags are
              those of lld at one partition, and a miss has compiled or reused some unit
  error       both fail, and neither writes an output; kerf may have left the link to lld
  silent      the bytes are lld's, and kerf says nothing
  note=REGEX  the bytes are lld's, and kerf gives this reason
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from lib.checker import check_code
from lib.checking import Mismatch, demand

NOTE = "kerf: note: leaving this device link to lld: "


def link(command, **variables):
    Path("out").unlink(missing_ok=True)
    environment = os.environ | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


def check(tools, outcome, program, *arguments):
    output, expected, stats = Path("out"), Path("expected"), Path("stats.json")
    is_served = outcome in ("miss", "hit", "error")
    real = os.environ.get("KERF_LLD") or shutil.which(program)
    theirs = link([real, *arguments, *(["--lto-partitions=1"] if is_served else [])])
    demand(f"lld fails ({theirs.stderr})", theirs.returncode != 0, outcome == "error")
    if outcome != "error":
        output.replace(expected)
    stats.unlink(missing_ok=True)
    ours = link([Path(tools, program), *arguments], KERF_CACHE_DIR="cache", KERF_STATS=stats)
    print(ours.stderr, end="")

    messages = ours.stderr
    if outcome.startswith("note="):
        note, _, messages = messages.partition("\n")
        if not re.match(f"{NOTE}.*{outcome.removeprefix('note=')}", note):
            raise Mismatch(f"the note is {note!r}")
    elif outcome == "error" and messages.startswith(NOTE):
        messages = messages.partition("\n")[2]
    demand("messages", messages, theirs.stderr)
    demand("exit code", ours.returncode, theirs.returncode)
    if outcome == "error":
        demand("there is output", output.exists(), False)
    elif is_served:
        recorded = json.loads(stats.read_text())
        demand("cache", recorded["cache"], outcome)
        demand("there are units", bool(recorded["units"]), outcome == "miss")
        demand("mode", output.stat().st_mode, expected.stat().st_mode)
        check_code(expected, output, exact=True)
    else:
        demand("the bytes are lld's", output.read_bytes() == expected.read_bytes(), True)


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    try:
        check(*sys.argv[1:])
    except Mismatch as problem:
        sys.exit(f"FAIL: {problem}")
