# usage: arithmetic.sh COMPILER FLAG...
# Under each flag that the back end takes from the source language, the instructions are clang's.
set -eu
compiler=("$@" --offload-device-only --no-gpu-bundle-output -c arithmetic.hip)
export KERF_STATS=stats.json KERF_CACHE_DIR=cache KERF_BUCKET_SIZE=1
vector_instructions() { llvm-objdump -d "$1" | grep -o '\sv_[^/]*' | sort; }

for flags in -ffp-contract=fast-honor-pragmas -ffp-contract=fast '-ffast-math -g' \
  '-fno-honor-nans -mno-amdgpu-ieee'; do
  read -ra words <<<"$flags"
  "${compiler[@]}" "${words[@]}" -o plain.co
  kerf "${compiler[@]}" "${words[@]}" -o kerf.co
  test "$(grep -c '"optimizes"' stats.json)" -ge 4
  diff <(vector_instructions plain.co) <(vector_instructions kerf.co)
  diff <(llvm-nm -gj plain.co | grep -v cuid) <(llvm-nm -gj kerf.co | grep -v cuid)
  echo "$flags: $(vector_instructions kerf.co | grep -c v_fma) fused"
done
