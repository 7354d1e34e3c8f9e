"""These tests use kerf as its users do, in --param outside=FOLDER and with no build on PATH."""

import os
import shlex
from pathlib import Path

for name in ("archive", "outside", "device-libs", "dpcpp", "toolchains"):
    if name not in lit_config.params:
        lit_config.fatal(f"pass --param {name}=PATH, or run ./dev test-package")
    config.substitutions.append((f"%{{{name}}}", shlex.quote(lit_config.params[name])))

config.environment["PATH"] = config.environment["PATH"].partition(os.pathsep)[2]
config.environment["KERF_NO_CACHE"] = "1"
# Each kernel then has an entry in the stats.
config.environment["KERF_BUCKET_SIZE"] = "1"
llvm_prefix = shlex.quote(str(Path(lit_config.params["llvm"]).parent))
config.substitutions[:0] = [
    ("%{enter}", "mkdir %{outside}/%basename_t && cd %{outside}/%basename_t"),
    ("%{unpack}", "tar xf %{archive} && mv kerf-* 'moved kerf'"),
    ("%{here}", "%{outside}/%basename_t"),
    ("%{module}", "%S/../jobs/Inputs/program.ll"),
    (
        "%{configure}",
        "env CC=clang CXX=clang++ cmake -G Ninja -S %S/Inputs -B build"
        f" -DCMAKE_PREFIX_PATH={llvm_prefix} -DDEVICE_LIBS=%{{device-libs}}",
    ),
]
