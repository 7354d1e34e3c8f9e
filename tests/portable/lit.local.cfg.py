"""The portable engine on kerf's own LLVM. tests/toolchains tries it on the others."""

config.environment["KERF_ENGINE"] = "portable"
config.substitutions[:0] = [
    (
        "%{enter}",
        "rm -rf %t && mkdir %t && split-file %s %t && cd %t && chmod -R +x ."
        " && %{as} %S/../lld/Inputs/a.ll -o a.bc && %{as} %S/../lld/Inputs/b.ll -o b.bc",
    ),
    ("%{link-check}", "%{python} %{support}/link_check.py %{tools}"),
    ("%{link}", "env KERF_CACHE_DIR=cache KERF_STATS=stats.json %{tools}/ld.lld %{flags}"),
    ("%{ld}", "ld.lld %{flags}"),
    ("%{flags}", "-shared --no-undefined -plugin-opt=mcpu=gfx90a -o out"),
    ("%{as}", "opt -mtriple=amdgcn-amd-amdhsa"),
]
