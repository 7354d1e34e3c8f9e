# shellcheck shell=bash
# Installs the HIP toolchains that kerf is not built on.

# Each is named by its source and its LLVM. conda-forge has no lld for 23.
# shellcheck disable=SC2034 # ./dev and test.sh read these.
quick_toolchains=(conda-19 conda-22 conda-23)
# shellcheck disable=SC2034
slow_toolchains=(conda-17 conda-18 conda-20 debian-19 debian-22)

# toolchain_folder NAME: installs the toolchain, and prints the folder that has its clang.
toolchain_folder() {
  local major=${1#*-} packages
  if [[ $1 == debian-* ]]; then
    apt_install "clang-$major" "lld-$major" "clang-tools-$major" "llvm-$major"
    echo "/usr/lib/llvm-$major/bin"
    return
  fi
  packages=("clangxx=$major")
  # The drivers need these tools to bundle device code. kerf itself runs only clang and lld.
  ((major == 23)) || packages+=("lld=$major" "clang-tools=$major" "llvm-tools=$major")
  conda_install "clang-$major" "${packages[@]}" || return
  echo "$dev_home/clang-$major/bin"
}

# Only Debian's LLVM 19 has OpenMP's runtime for AMD GPUs. Installing it would remove any other
# OpenMP of the machine's.
use_openmp() {
  apt_install libllvm19
  apt_unpack openmp-19 libomp-19-dev libomp5-19
  export OPENMP_RUNTIME=$dev_home/openmp-19/usr/lib/llvm-19/lib
}

# toolchain_list NAME...: prints NAME=FOLDER for each, with commas between.
toolchain_list() {
  local name folder list=''
  for name; do
    folder=$(toolchain_folder "$name") || return
    list+=${list:+,}$name=$folder
  done
  echo "$list"
}
