"""`kerf COMPILER`, with the clang of kerf's own LLVM. tests/toolchains tries it with the others."""

import shlex
import shutil
from pathlib import Path

programs = Path(lit_config.params["llvm"]).resolve()
config.unsupported = not (programs / "clang-offload-bundler").exists()
if shutil.which("ccache", path=config.environment["PATH"]):
    config.available_features.add("ccache")

flags = "--no-default-config --target=x86_64-linux-gnu -std=c++17 -O3 --offload-arch=gfx90a"
config.environment["KERF_CACHE_DIR"] = "cache"
config.substitutions[:0] = [
    ("%{enter}", "rm -rf %t && split-file %s %t && cd %t && chmod -R +x . && cp %S/Inputs/* ."),
    ("%{same}", "%{python} %S/Inputs/same.py"),
    ("%{cc}", f"clang++ {flags} -nogpuinc -nogpulib -no-hip-rt -nostdlib -Qunused-arguments"),
    ("%{programs}", shlex.quote(str(programs))),
]
