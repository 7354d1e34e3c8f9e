"""These tests also take --param igc=FOLDER, which holds the libraries of Intel's GPU compiler."""

import shlex
import sys
from pathlib import Path

if "igc" not in lit_config.params:
    lit_config.fatal("pass --param igc=FOLDER, or run ./dev test-toolchains")
igc, objects, build = (
    Path(lit_config.params[name]).resolve() for name in ("igc", "objects", "build")
)

checker = Path(config.test_source_root) / "support/commands/esimd_check.py"
check = [sys.executable, checker, "--tools", build / "libexec/kerf", "--cache", objects]
config.substitutions.append(("%{esimd-check}", shlex.join(map(str, [*check, "--igc", igc]))))
