#!/usr/bin/env bash
# usage: split.sh OUTDIR
# Splits noise.hip in four with kerf and with llvm-split, builds both, and compares them with the
# unsplit program. kerf, clang, lld and the LLVM tools come from PATH; no GPU is needed.
set -euo pipefail
example=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
mkdir -p "${1:?usage: split.sh OUTDIR}"
cd "$1"
rm -rf unsplit kerf llvm-split
mkdir unsplit llvm-split
cp "$example/noise.hip" .

heading() { printf '\n== %s\n' "$1"; }

show() {
  echo "\$ $*"
  "$@"
}

# build FOLDER: compiles each part in it, and links them into FOLDER/noise.hsaco.
build() {
  for part in "$1"/part-*; do
    show llc -O3 -mcpu=gfx90a -relocation-model=pic -filetype=obj "$part" -o "${part%.bc}.o"
  done
  show ld.lld -shared --no-undefined "$1"/part-*.o -o "$1/noise.hsaco"
}

# resources FOLDER: a line for each kernel, from the metadata that the GPU's runtime reads.
resources() {
  llvm-readelf --notes "$1/noise.hsaco" | awk '
    /^    \./ { field[$1] = $2 }
    $1 == ".wavefront_size:" {
      printf "%-8s %3d VGPRs %3d SGPRs %5d B LDS %3d B scratch\n", field[".name:"],
        field[".vgpr_count:"], field[".sgpr_count:"], field[".group_segment_fixed_size:"],
        field[".private_segment_fixed_size:"]
    }' | sort
}

# describe FOLDER: a line for each part, with its code size and its kernels.
describe() {
  local name=$1 object bytes kernels
  for object in "$1"/part-*.o; do
    bytes=$(llvm-size -A "$object" | awk '/^\.text/ { sum += $2 } END { print sum }')
    kernels=$(llvm-nm --defined-only -j "$object" | sed -n 's/\.kd$//p' | xargs)
    printf '%-11s %-7s %6d B  %s\n' "$name" "$(basename "$object" .o)" "$bytes" "$kernels"
    name=
  done
}

heading "Compile the example for an AMD GPU"
show clang -x hip --offload-arch=gfx90a --offload-device-only -fgpu-rdc -nogpulib -nogpuinc \
  -O3 -emit-llvm -c noise.hip -o noise.bc
cp noise.bc unsplit/part-0.bc
build unsplit >/dev/null

heading "Split it with kerf; compile and link the parts"
show kerf split noise.bc --parts 4 -o kerf
build kerf

heading "The same with llvm-split"
show llvm-split -mtriple=amdgcn-amd-amdhsa -j4 noise.bc -o llvm-split/part-
build llvm-split

heading "Each kernel's resources, from kerf's parts"
resources kerf | tee kerf/resources.txt
resources unsplit | diff - kerf/resources.txt
[[ -s kerf/resources.txt ]]
echo "All are the same as unsplit."

heading "Code and kernels in each part (a parallel build waits for the largest)"
describe unsplit
describe llvm-split
describe kerf
printf '\nThe files are in %s\n' "$PWD"
