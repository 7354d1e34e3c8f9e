# shellcheck shell=bash
# usage: build.sh CMAKE GENERATOR
# Builds project/ in the working folder, through a kerf that has been moved to a path with a space.
set -euxo pipefail
inputs=$(dirname "$0") cmake=$1
built=$(dirname "$(kerf tools)")/..
mkdir -p 'my kerf'/{bin,lib} mocks
ln "$built/bin/kerf" 'my kerf/bin' || cp "$built/bin/kerf" 'my kerf/bin'
cp -r "$built/libexec" 'my kerf'
cp -r "$built/lib/cmake" 'my kerf/lib'

# Each launcher notes the program that follows it, and the output.
cat >mocks/site <<'END'
#!/bin/bash
[[ $1 != --show-config ]] || exit 0
for word; do
  [[ $previous != -o ]] || echo "${0##*/} ${1##*/} ${word##*CMakeFiles/}" >>"$LOG"
  previous=$word
done
exec "$@"
END
chmod +x mocks/site
cp mocks/site mocks/ccache
cp mocks/site mocks/sccache
export PATH=$PWD/mocks:$PATH LOG=$PWD/log KERF_CACHE_DIR=$PWD/cache KERF_PAUSE_MEMORY=0

export CC=clang CXX=clang++ HIPCXX=clang++
export CFLAGS="--no-default-config --target=x86_64-linux-gnu -O1 -nostdlib -Qunused-arguments"
export CXXFLAGS="$CFLAGS -I\"$inputs/../../driver/Inputs\""
export HIPFLAGS="$CXXFLAGS -nogpuinc -nogpulib -no-hip-rt"
# CMake 3.21 appends to HIP's flags without a space, so the last of them has to bear that.
HIPFLAGS+=" -DUNUSED="
configure() {
  "$cmake" -G "$1" -S "$inputs/project" -B 'my build' -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY \
    -DCMAKE_HIP_ARCHITECTURES=gfx90a -DCMAKE_HIP_COMPILER_ROCM_ROOT="$inputs/rocm" \
    -DCMAKE_PROJECT_INCLUDE="$('my kerf/bin/kerf' cmake)"
}
configure "$2"
configure "$2"
KERF_STATS=$PWD/stats/ "$cmake" --build 'my build' --verbose >commands

sed 's|\.dir/.*/|.dir/|' log | LC_ALL=C sort | diff - <(
  cat <<'END'
ccache clang archive.dir/host.c.o
ccache clang hip-link.dir/host.c.o
ccache clang++ archive.dir/host.cpp.o
ccache clang++ libhip-link.so.1
sccache clang++ cxx-link.dir/host.cpp.o
site kerf own.dir/gpu.hip.o
END
)
# Four GPU files and two device links have been served.
served() { grep -lE '"(command|bucket)_(hit|miss)"' stats/* | xargs grep -l "\"kind\": \"$1\"" | wc -l; }
[[ $(served compile) == 4 && $(served link) == 2 ]]

grep -E 'ar"? qc' commands
if grep -E 'bin/kerf.*bin/kerf|bin/kerf"? +(ccache +)?[^ ]*(ar|ranlib|cmake)"? ' commands; then exit 1; fi
