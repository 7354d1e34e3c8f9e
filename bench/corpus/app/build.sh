#!/usr/bin/env bash
# Builds the device code of a static library of lambda kernels, and of two programs that link it.
#
#   build.sh OUTDIR hip-app|hip-app-g
#
#   X.inputs/blast.bc, shear.bc   the two programs
#   X.inputs/mesh.a               the library, as the driver gives it to the device linker
#   X.inputs/EDIT.a               the library after each edit of lib/material.hip; see `edits` below
#   X.bc                          the first program and the library, linked and optimized
#
# The tools and the environment are those of ../gpu/build.sh. hip-app-g is built with -g.
set -euo pipefail

[ $# -eq 2 ] || { echo "usage: $0 OUTDIR hip-app|hip-app-g" >&2; exit 2; }
module=$2
mkdir -p "$1/$module.inputs"
out=$(cd "$1/$module.inputs" && pwd)
tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
# The edits are made in a copy, so that an edited file keeps its name.
cp -r "$(dirname "$0")"/../{app,gpu} "$tmp"
cd "$tmp/app"

kernel='for_each(l.box, [=] __device__(Cell c) { l.next(c) = l.state(c) * l.step; });'
declare -A edits=(
  [line]='s/-= 9.81 \* l.step \* l.state(c);/-= 1.62 * l.step * l.state(c);/'
  [kernel]="s/^void begin_step/void rescale(Level<double> l) {\\n  $kernel\\n}\\n\\n&/"
  [lambda]="s/^void begin_step.*/&\\n  $kernel/"
)

flags=(--no-default-config -std=c++17 -O3 -w -fgpu-rdc --offload-device-only -emit-llvm -c -x hip
  --offload-arch=gfx90a -fdebug-compilation-dir=. "--rocm-path=${HIP_PATH:-/usr}"
  "--rocm-device-lib-path=$ROCM_DEVICE_LIBS")
[ "$module" = hip-app ] || flags+=(-g)
compile() {
  printf '%s\n' "$@" | xargs -P "$(nproc)" -I{} clang++ "${flags[@]}" -cuid={} {} -o {}.bc
}
archive() {
  rm -f "$out/$1.a"
  llvm-ar rcs "$out/$1.a" lib/*.bc
}

compile blast.hip shear.hip lib/*.hip
for program in blast shear; do mv "$program.hip.bc" "$out/$program.bc"; done
archive mesh
cp lib/material.hip unedited
for edit in "${!edits[@]}"; do
  sed "${edits[$edit]}" unedited >lib/material.hip
  compile lib/material.hip
  archive "$edit"
done
ld.lld -m elf64_amdgpu --no-undefined -shared -plugin-opt=mcpu=gfx90a -plugin-opt=O3 \
  -plugin-opt=-amdgpu-internalize-symbols --lto-emit-llvm "$out/blast.bc" \
  --whole-archive "$out/mesh.a" -o "$out/../$module.bc"
