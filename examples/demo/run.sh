#!/usr/bin/env bash
# usage: run.sh OUTDIR
# Builds a small HIP project with and without kerf: cold, after edits, and unchanged. Then it shows
# a split. kerf, clang, CMake, Ninja and the LLVM tools come from PATH; no GPU is needed.
set -euo pipefail
example=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
mkdir -p "${1:?usage: run.sh OUTDIR}"
cd "$1"
export KERF_CACHE_DIR=$PWD/cache
trap 'kerf stop >/dev/null' EXIT
rm -rf project alone with-kerf stats cache
cp -r "$example/project" .

heading() { printf '\n== %s\n' "$1"; }

# configure FOLDER [OPTION...]
configure() {
  echo "\$ cmake -B $*"
  CXXFLAGS=--no-default-config cmake -G Ninja -S project -DCMAKE_CXX_COMPILER=clang++ -B "$@" >/dev/null
}

# kernels FOLDER: the resources of each kernel that was built there.
kernels() {
  local object
  for object in "$1"/CMakeFiles/pipeline.dir/*.o; do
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

# seconds FOLDER: builds it, and prints how long that took. Only a failure shows ninja's output.
seconds() {
  local LC_NUMERIC=C TIMEFORMAT=%3R
  { time ninja -C "$1" -j2 >log; } 2>&1 && return
  cat log >&2
  return 1
}

# race TITLE: builds both folders, and prints a row of their times.
race() {
  local alone served
  alone=$(seconds alone)
  served=$(KERF_STATS=$PWD/stats/ seconds with-kerf)
  LC_ALL=C awk -v title="$1" -v alone="$alone" -v served="$served" \
    'BEGIN { printf "%-36s %10.2f s %8.2f s %8.1fx\n", title, alone, served, alone / served }'
}

heading "Configure a HIP project of 8 sources, without kerf and with it"
configure alone
configure with-kerf -DCMAKE_PROJECT_INCLUDE="$(kerf cmake)"

heading "Build it with ninja -j2"
printf '%-36s %12s %10s %9s\n' "" "Without kerf" "With kerf" Speed-up
race "Cold"
sed -i s/0.375f/0.385f/ project/stage1.hip
race "A kernel edited in its source"
sed -i s/0.625f/0.635f/ project/filters.h
race "A kernel edited in a shared header"
sed -i s/0.635f/0.645f/ project/filters.h
race "That header edited again"
rm {alone,with-kerf}/CMakeFiles/pipeline.dir/*.o
race "Unchanged, with the objects deleted"

kernels alone >kernels.txt
kernels with-kerf | diff kernels.txt -
[[ -s kernels.txt ]]
printf '\nAll %d kernels have the same registers, LDS and scratch.\n' "$(wc -l <kernels.txt)"

heading "Where kerf's builds spent their time"
echo "\$ kerf report stats"
kerf report stats

"$example/split.sh" split
