#!/usr/bin/env python3
"""Check that kerf split refuses an input: exit 1, the file and the cause, nothing left behind.

usage: expect_refusal.py KERF INPUT CAUSE [STEP]

CAUSE is a regular expression. With STEP, the inputs are INPUT cut short at every STEP bytes.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def check(kerf, module, cause, scratch):
    output = scratch / "output"
    command = [kerf, "split", module, "--parts", "2", "-o", output / "nested"]
    done = subprocess.run(command, capture_output=True, errors="replace", timeout=60)
    if done.returncode != 1:
        sys.exit(f"FAIL {module}: exit {done.returncode}: {done.stderr}")
    if not re.search(f"error: {re.escape(str(module))}:.*(?:{cause})", done.stderr, re.S):
        sys.exit(f"FAIL {module}: the message is {done.stderr!r}")
    if done.stdout or output.exists():
        sys.exit(f"FAIL {module}: there is output")


def main(kerf, module, cause, step=None):
    with tempfile.TemporaryDirectory() as scratch:
        if not step:
            check(kerf, module, cause, Path(scratch))
            return
        whole = Path(module).read_bytes()
        for length in [1, 2, 3, 4, 8, *range(int(step), len(whole), int(step)), len(whole) - 4]:
            cut = Path(scratch, f"first-{length}.bc")
            cut.write_bytes(whole[:length])
            check(kerf, cut, cause, Path(scratch))


if __name__ == "__main__":
    if len(sys.argv) not in (4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
