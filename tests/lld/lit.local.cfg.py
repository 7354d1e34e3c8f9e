"""`%{enter}` goes to a new folder with the test's own files, and a.bc and b.bc from Inputs."""

import shutil
from pathlib import Path

if shutil.which("clang-14"):
    config.available_features.add("clang-14")
# Linked statically, kerf lacks the options of the LLVM libraries that it does not use.
if "KERF_STATIC_LLVM:BOOL=ON" in Path(lit_config.params["build"], "CMakeCache.txt").read_text():
    config.available_features.add("static-llvm")

config.substitutions[:0] = [
    (
        "%{enter}",
        "rm -rf %t && split-file %s %t && cd %t"
        " && %{as} %S/Inputs/a.ll -o a.bc && %{as} %S/Inputs/b.ll -o b.bc",
    ),
    ("%{link-check}", "%{python} %{support}/link_check.py %{tools}"),
    ("%{ld}", "ld.lld %{flags}"),
    ("%{flags}", "-shared --no-undefined -plugin-opt=mcpu=gfx90a -o out"),
    # Unlike llvm-as, opt fills in the data layout, which lld demands.
    ("%{as}", "opt -mtriple=amdgcn-amd-amdhsa"),
    ("%{llc}", "llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -relocation-model=pic -filetype=obj"),
]
