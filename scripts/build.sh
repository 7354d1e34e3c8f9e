# shellcheck shell=bash
# Configures and builds the presets of CMakePresets.json.

# use_preset NAME: chooses the LLVM, the compiler and $build_dir.
use_preset() {
  preset=$1
  case $preset in
  release) build_dir=$PWD/build ;;
  llvm22 | sanitize | tsan) build_dir=$PWD/build/$preset ;;
  *) die "unknown preset '$preset': use release, llvm22, sanitize or tsan" ;;
  esac

  cmake_options=(-DKERF_BUILD_TESTS=ON)
  export CC=clang CXX=clang++
  if [[ $preset == llvm22 ]]; then
    use_debian_llvm 22
    CC=gcc CXX=g++
  elif conda_manager >/dev/null; then
    use_conda_llvm
    cmake_options+=("-DCMAKE_PREFIX_PATH=$conda_llvm")
    [[ $preset != release ]] || cmake_options+=(-DKERF_STATIC_LLVM=ON)
  else
    use_system_llvm
  fi
  llvm_dir=$(llvm-config --cmakedir)
}

# CMake's cache remembers the compiler and every library it found, so a change of LLVM starts afresh.
configure() {
  local stamp=$build_dir/configure.stamp cache=$build_dir/CMakeCache.txt key
  key="$llvm_dir $(llvm-config --version) $(type -P "$CXX") ${cmake_options[*]}"
  key+=" $(cksum CMakePresets.json)"
  # The folder may also have been configured by hand since.
  grep -qsxF "LLVM_DIR:PATH=$llvm_dir" "$cache" || rm -f "$stamp"
  once "$stamp" "$key" configure_afresh
}

configure_afresh() {
  rm -rf "$build_dir/CMakeCache.txt" "$build_dir/CMakeFiles"
  cmake --preset "$preset" --log-level=WARNING "-DLLVM_DIR:PATH=$llvm_dir" "${cmake_options[@]}"
}

# build TARGET: reports on stderr, which leaves stdout to the command's own result.
build() {
  configure
  cmake --build "$build_dir" --target "$1" >&2
}
