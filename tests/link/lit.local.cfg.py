"""How a link is cut, with the clang and the lld of kerf's own LLVM. tests/toolchains has others."""

import shlex
from pathlib import Path

hip = "--no-default-config -x hip -O3 -nogpuinc -nogpulib -fgpu-rdc --offload-device-only"
config.substitutions[:0] = [
    ("%{hip}", f"clang {hip} -c -emit-llvm"),
    ("%{llvm}", shlex.quote(str(Path(lit_config.params["llvm"]).resolve()))),
    ("%{enter}", "rm -rf %t && split-file %s %t && cd %t && chmod -R +x ."),
    ("%{link}", "env KERF_CACHE_DIR=cache KERF_STATS=stats.json %{tools}/%{ld}"),
    ("%{ld}", "ld.lld -shared --no-undefined -plugin-opt=mcpu=gfx90a -o out"),
    ("%{missed}", "%{python} %S/Inputs/missed.py"),
    # Unlike llvm-as, opt fills in the data layout, which lld demands.
    ("%{as}", "opt -mtriple=amdgcn-amd-amdhsa"),
    (
        "%{optimize}",
        "env KERF_CACHE_DIR=%t/cache kerf compile --optimize groups --mcpu gfx90a -O3 --stats -",
    ),
]
