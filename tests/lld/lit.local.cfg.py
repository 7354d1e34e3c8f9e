"""`%{enter}` goes to a new folder with the test's own files, and a.bc and b.bc from Inputs."""

import shutil

if shutil.which("clang-14"):
    config.available_features.add("clang-14")

config.substitutions[:0] = [
    (
        "%{enter}",
        "rm -rf %t && split-file %s %t && cd %t && chmod -R +x ."
        " && %{as} %S/Inputs/a.ll -o a.bc && %{as} %S/Inputs/b.ll -o b.bc",
    ),
    ("%{link}", "env KERF_CACHE_DIR=cache KERF_STATS=stats.json %{tools}/%{ld}"),
    ("%{ld}", "ld.lld %{flags}"),
    ("%{flags}", "-shared --no-undefined -plugin-opt=mcpu=gfx90a -o out"),
    # Unlike llvm-as, opt fills in the data layout, which lld demands.
    ("%{as}", "opt -mtriple=amdgcn-amd-amdhsa"),
    ("%{llc}", "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -relocation-model=pic -filetype=obj"),
]
