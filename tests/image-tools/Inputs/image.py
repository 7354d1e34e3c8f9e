"""image.py FILE WORD...: writes what passes for bitcode or SPIR-V, by the file's extension."""

import sys
from pathlib import Path

path = Path(sys.argv[1])
magic = {".bc": b"BC\xc0\xde", ".spv": b"\x03\x02\x23\x07"}[path.suffix]
path.write_bytes(magic + " ".join(sys.argv[2:]).encode())
