#!/usr/bin/env python3
"""Stands for llvm-spirv, opencl-aot or ocloc. Each run adds its arguments to the file `runs`.

The output is a hash of the input. Words in the input ask for more: `warn`, `fail`, `name` (the
output has the input's name), `folder` (it has the working folder's), `copy` (it has the input),
`idle` (there is no output), and `load` (it loads $MOCK_LIBRARY).
"""

import ctypes
import hashlib
import os
import sys
from pathlib import Path

words = [part for word in sys.argv[1:] for part in word.split("=", 1)]
with Path("runs").open("a") as runs:
    print(*sys.argv[1:], file=runs)
source = next((Path(word) for word in words if word.endswith((".bc", ".spv", ".cl"))), None)
output = next((Path(word) for word in words if word.endswith(".out")), None)
if not source or not output:
    print("mock: nothing to do")
    sys.exit()

image = source.read_bytes()
if b"load" in image:
    ctypes.CDLL(os.environ["MOCK_LIBRARY"])
if b"warn" in image:
    print("mock: built")
    print("mock: warning: spills", file=sys.stderr)
if b"idle" not in image:
    name = source.name if b"name" in image else ""
    name += str(Path.cwd()) if b"folder" in image else ""
    text = f"{hashlib.sha256(image).hexdigest().upper()}{name}\n"
    output.write_bytes(image if b"copy" in image else text.encode())
if b"fail" in image:
    print("mock: error: too large", file=sys.stderr)
    sys.exit(7)
