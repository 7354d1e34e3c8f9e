"""`kerf cmake`, with the CMake on PATH. tests/toolchains tries the oldest that kerf supports."""

import shutil
from pathlib import Path

programs = Path(lit_config.params["llvm"]).resolve()
config.unsupported = not (programs / "clang-offload-bundler").exists()
if shutil.which("make"):
    config.available_features.add("make")
