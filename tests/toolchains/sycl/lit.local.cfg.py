"""These tests take --param dpcpp=DPC++-FOLDER, --param objects=CACHE-FOLDER, and
--param igc=FOLDER, which holds the libraries of Intel's GPU compiler."""

import os
import shlex
import sys
from pathlib import Path

for name in ("dpcpp", "objects", "igc"):
    if name not in lit_config.params:
        lit_config.fatal(f"pass --param {name}=FOLDER, or run ./dev test-toolchains")
dpcpp, objects, igc, build = (
    Path(lit_config.params[name]).resolve() for name in ("dpcpp", "objects", "igc", "build")
)

config.environment["PATH"] += f"{os.pathsep}{dpcpp / 'bin'}"
config.environment["LD_LIBRARY_PATH"] = str(dpcpp / "lib")
# The CPU device of this install, whatever else the machine has.
config.environment["OCL_ICD_VENDORS"] = str(dpcpp / "etc/OpenCL/vendors")
config.environment["ONEAPI_DEVICE_SELECTOR"] = "opencl:cpu"

checker = Path(config.test_source_root) / "support/commands/sycl_check.py"
check = [sys.executable, checker, "--tools", build / "libexec/kerf", "--cache", objects]
config.substitutions.append(("%{sycl-check}", shlex.join(map(str, check))))
config.substitutions.append(("%{dpcpp}", shlex.quote(str(dpcpp))))
config.substitutions.append(("%{igc}", shlex.quote(str(igc))))
