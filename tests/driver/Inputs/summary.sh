# usage: summary.sh COMPILER FLAG...
# Prints the kinds of block in joined bitcode. The summary, the module's flags and whether
# there is debug info must be clang's.
set -eu
compiler=("$@" -fgpu-rdc --offload-device-only --no-gpu-bundle-output -c arithmetic.hip)
blocks() { llvm-bcanalyzer -dump "$1" | grep -o '<[A-Z_]*_BLOCK' | sort -u; }
flags() {
  "${compiler[0]}" -cc1 -triple amdgcn-amd-amdhsa -emit-llvm -disable-llvm-passes -x ir "$1" -o - |
    grep -o '!{i32 [0-9], !".*\|emissionKind: \w*' | sort -u
}

"${compiler[@]}" -o plain.bc
KERF_STATS=stats.json KERF_CACHE_DIR=cache KERF_BUCKET_SIZE=1 kerf "${compiler[@]}" -o kerf.bc
test "$(grep -c '"optimizes"' stats.json)" -ge 4
diff <(flags plain.bc) <(flags kerf.bc)
diff <(blocks plain.bc | grep SUMMARY) <(blocks kerf.bc | grep SUMMARY)
blocks kerf.bc
