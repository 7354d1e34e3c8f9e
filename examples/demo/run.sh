#!/usr/bin/env bash
# usage: run.sh OUTDIR
# Builds a small HIP project with and without kerf, edits a kernel, and builds it again. Then it
# shows a split. kerf, clang, CMake, Ninja and the LLVM tools come from PATH; no GPU is needed.
set -euo pipefail
example=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
mkdir -p "${1:?usage: run.sh OUTDIR}"
cd "$1"
rm -rf project alone with-kerf stats cache
mkdir project
cp "$example"/{CMakeLists.txt,*.hip} project
export KERF_CACHE_DIR=$PWD/cache

heading() { printf '\n== %s\n' "$1"; }

# configure FOLDER [OPTION...]
configure() {
  echo "\$ cmake -B $*"
  CXXFLAGS=--no-default-config cmake -G Ninja -S project -DCMAKE_CXX_COMPILER=clang++ -B "$@" >/dev/null
}

# kernels FOLDER: the resources of each kernel that was built there.
kernels() {
  local object
  for object in "$1"/CMakeFiles/textures.dir/*.o; do
    llvm-objcopy --dump-section ".hip_fatbin=$1/bundle" "$object" "$1/rest.o"
    clang-offload-bundler --unbundle --type=o --targets=hipv4-amdgcn-amd-amdhsa--gfx90a \
      "--input=$1/bundle" "--output=$1/code"
    llvm-readelf --notes "$1/code" | awk '
      /^    \./ { field[$1] = $2 }
      $1 == ".wavefront_size:" {
        print field[".name:"], field[".vgpr_count:"], field[".sgpr_count:"],
          field[".group_segment_fixed_size:"], field[".private_segment_fixed_size:"]
      }'
  done | sort
}

# race: builds both folders, and compares the times and the kernels.
race() {
  local TIMEFORMAT=%1R alone served
  alone=$({ time ninja -C alone >/dev/null; } 2>&1)
  served=$({ time KERF_STATS=$PWD/stats/ ninja -C with-kerf >/dev/null; } 2>&1)
  printf 'Without kerf %5s s\nWith kerf    %5s s\n' "$alone" "$served"
  kernels alone >kernels.txt
  kernels with-kerf | diff kernels.txt -
  [[ -s kernels.txt ]]
  echo "All $(wc -l <kernels.txt) kernels have the same registers, LDS and scratch."
}

heading "Build a HIP project, without kerf and with it"
configure alone
configure with-kerf -DCMAKE_CXX_COMPILER_LAUNCHER=kerf
race

heading "Edit one kernel, and build again"
echo "\$ sed -i s/2.5f/3.5f/ stencils.hip"
sed -i s/2.5f/3.5f/ project/stencils.hip
race

heading "Where kerf's two builds spent their time"
echo "\$ kerf report stats"
kerf report stats

"$example/split.sh" split
