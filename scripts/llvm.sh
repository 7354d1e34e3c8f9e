# shellcheck shell=bash
# Chooses the LLVM to build on. Each use_* function installs one if need be, and puts its tools
# first on PATH, so that llvm-config describes it from then on.

conda_llvm=$dev_home/llvm-21

use_conda_llvm() {
  conda_install llvm-21 llvmdev=21.1.8 clangxx=21.1.8 clang-tools=21.1.8 lld=21.1.8 \
    compiler-rt=21.1.8 zlib zstd-static libxml2-devel mimalloc gtest lit cmake ninja ccache \
    ruff mypy shellcheck tomlplusplus libcurl
  PATH=$conda_llvm/bin:$conda_llvm/libexec/llvm:$PATH
}

# use_debian_llvm MAJOR
use_debian_llvm() {
  apt_install "llvm-$1-dev" "llvm-$1-tools" "clang-$1" "clang-tools-$1" "lld-$1" g++ cmake \
    ninja-build python3 libzstd-dev zlib1g-dev libgtest-dev libgmock-dev libtomlplusplus-dev \
    libcurl4-openssl-dev
  PATH=/usr/lib/llvm-$1/bin:$PATH
}

# Prints the prefix of an installed LLVM 21 or 22 that has its development files.
installed_llvm() {
  local config
  for config in llvm-config llvm-config-21 llvm-config-22; do
    if have "$config" && [[ $("$config" --version) == 2[12].* &&
      -f $("$config" --cmakedir)/LLVMConfig.cmake ]]; then
      "$config" --prefix
      return
    fi
  done
}

use_system_llvm() {
  local prefix
  prefix=$(installed_llvm)
  if have apt-get && [[ $prefix == /usr/lib/llvm-2[12] ]]; then
    use_debian_llvm "${prefix##*-}"
  elif [[ $prefix ]]; then
    PATH=$prefix/bin:$prefix/libexec/llvm:$PATH
    require cmake ninja clang++
  elif have apt-get; then
    use_debian_llvm 22
  else
    die "install micromamba, mamba or conda; or else LLVM 21 or 22 with its development files," \
      "clang, lld, lit, FileCheck, CMake, Ninja, toml++, libcurl's headers and GoogleTest"
  fi
}
