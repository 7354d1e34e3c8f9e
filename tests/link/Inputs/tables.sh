# usage: tables.sh BIN CPU LINK-CHECK...
# Links table.hip with the toolchain in BIN. The checker does not count loads and stores, so this
# does: a piece that saw only one side of some LDS could drop the other.
set -ex
bin=$1 cpu=$2
shift 2
flags=(-plugin-opt=mcpu="$cpu" -plugin-opt=-amdgpu-internalize-symbols)
accesses() {
  # LLVM 19 gets copies of the functions, which must all be alike.
  llvm-objdump -d "$1" | awk '/>:$/ { printf "\n%s", $2 } $1 ~ /^ds_/ { printf " %s", $1 }' |
    grep ds_ | sort -u
}
for memory in GLOBAL LDS; do
  "$bin/clang" --no-default-config -x hip -O3 -nogpuinc -nogpulib -fgpu-rdc -c -emit-llvm \
    --offload-device-only --offload-arch="$cpu" -D$memory "${0%/*}/table.hip" -o table.bc
  "$@" table.bc --toolchain "$bin" --mode stand-ins --groups 1 "${flags[@]/#/--flag=}"
done
"$bin/ld.lld" -shared "${flags[@]}" table.bc -o expected
accesses expected >expected.txt
grep '<first>: ds_' expected.txt
for size in 4 1; do
  KERF_LLD=$bin/ld.lld KERF_BUCKET_SIZE=$size KERF_STATS=stats.json KERF_NO_CACHE=1 \
    "$(kerf tools)/ld.lld" -shared "${flags[@]}" table.bc -o out
  accesses out | diff expected.txt -
done
