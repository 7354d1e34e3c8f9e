"""These tests compile ESIMD images with Intel's GPU compiler."""

import shlex
import sys
from pathlib import Path

igc, objects, build = (
    Path(lit_config.params[name]).resolve() for name in ("igc", "objects", "build")
)

checker = Path(config.test_source_root) / "support/commands/esimd_check.py"
check = [sys.executable, checker, "--tools", build / "libexec/kerf", "--cache", objects]
config.substitutions.append(("%{esimd-check}", shlex.join(map(str, [*check, "--igc", igc]))))
