"""Paused front ends, with the clang of kerf's own LLVM. Each test is a script of several cases."""

import shutil
from pathlib import Path

programs = Path(lit_config.params["llvm"]).resolve()
config.unsupported = not (programs / "clang-offload-bundler").exists()
config.available_features |= set(filter(shutil.which, ["make", "strace"]))
config.suffixes = [".py", ".test"]
config.excludes = ["lit.local.cfg.py"]
config.environment["PYTHONPATH"] = str(Path(config.test_source_root, "support"))
# These tests count forks, however busy the machine is.
config.environment["KERF_PAUSE_SECONDS"] = "300"
config.substitutions.insert(0, ("%{cases}", "%{python} %s %t"))
