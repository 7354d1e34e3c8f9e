# shellcheck shell=bash
# Builds the modules of bench/corpus with the real toolchains, installing each when first needed.

corpus_dir=$dev_home/corpus
dpcpp_dir=$dev_home/dpcpp
igc_dir=$dev_home/igc/ocloc-libs
corpus_modules=(hip-prim hip-calls hip-debug hip-prim-19 hip-calls-19 hip-app hip-app-g cuda-cub
  sycl-2k sycl-200-g sycl-2k-g)

use_hip() {
  use_conda_llvm
  apt_install libamdhip64-dev librocprim-dev librocrand-dev
  # Only its bitcode is wanted; its dependencies would bring a second LLVM.
  conda_install rocm-device-libs --no-deps rocm-device-libs=6.4.3
  export ROCM_DEVICE_LIBS=$dev_home/rocm-device-libs/lib/amdgcn/bitcode
}

# 12.8 is the first release whose ptxas has --split-compile, and clang 19 still reads its headers.
# clang includes a header of cuRAND's, and needs none of these packages' dependencies.
use_cuda_toolkit() {
  local packages=(cuda-{nvcc,nvvm,crt}-tools=12.8.93 cuda-{nvcc,crt}-dev_linux-64=12.8.93
    cuda-{cudart-dev,cudart-static,cccl}_linux-64=12.8.90 libcurand-dev=10.3.9)
  once "$dev_home/cuda.stamp" "${packages[*]}" install_cuda "${packages[@]}"
  export CUDA_PATH=$dev_home/cuda
  PATH=$CUDA_PATH/bin:$PATH
}

# install_cuda PACKAGE...
install_cuda() {
  conda_create cuda --no-deps "$@"
  # clang wants a toolkit's parts in one folder, and CMake gives it the inner one.
  local inner=targets/x86_64-linux
  ln -s $inner/include "$dev_home/cuda/include"
  ln -s $inner/lib "$dev_home/cuda/lib64"
  rm -rf "${dev_home:?}/cuda/$inner"/{bin,nvvm}
  ln -s ../../{bin,nvvm} "$dev_home/cuda/$inner"
}

use_cuda() {
  use_conda_llvm
  use_cuda_toolkit
}

# Intel's compiler is proprietary: it is run, never shipped.
use_dpcpp() {
  conda_install dpcpp dpcpp_linux-64=2025.3.2 intel-opencl-rt=2025.3.2
  PATH=$dpcpp_dir/bin:$PATH
}

# kerf leaves the post-link of these releases to their own tool.
# shellcheck disable=SC2034 # test.sh reads this.
other_dpcpp_releases=(2024.2 2025.1 2025.2)

# dpcpp_list RELEASE...: installs each, and prints their folders, with commas between.
dpcpp_list() {
  local release list=''
  for release; do
    conda_install "dpcpp-$release" "dpcpp_linux-64=$release" "intel-opencl-rt=$release" || return
    list+=${list:+,}$dev_home/dpcpp-$release
  done
  echo "$list"
}

# Intel's GPU compiler: Debian's ocloc, over conda-forge's IGC. Debian's IGC is too old for some
# LSC messages and for named barriers.
use_igc() {
  local packages=(intel-graphics-compiler=1.0.17537.20 libllvm14 spirv-tools=2024 libstdcxx libzlib)
  apt_install intel-opencl-icd
  once "$dev_home/igc.stamp" "${packages[*]}" install_igc "${packages[@]}"
}

# install_igc COMPILER LIBRARY...
install_igc() {
  conda_create igc "${@:2}"
  # Its OpenCL C front end is not needed, and Debian supplies its SPIR-V reader.
  conda_add_alone igc "$1"
  # Only these may come before the system's libraries.
  mkdir "$igc_dir"
  ln -s ../lib/{libigc.so.1,libSPIRV-Tools.so,libstdc++.so.6,libLLVM-14.so} "$igc_dir"
  # Debian's name for it, so that only one LLVM loads.
  ln -s ../lib/libLLVM-14.so "$igc_dir/libLLVM-14.so.1"
}

# build_corpus MODULE...: makes $corpus_dir/MODULE.bc, again only if its recipe or sources change.
build_corpus() {
  local module recipe key
  for module; do
    # The toolchain, the folder in bench/corpus, and further arguments of its build.sh.
    case $module in
    hip-prim | hip-calls | hip-debug | hip-prim-19 | hip-calls-19) recipe=(hip gpu) ;;
    hip-app | hip-app-g) recipe=(hip app) ;;
    cuda-cub) recipe=(cuda gpu) ;;
    sycl-2k) recipe=(dpcpp sycl-large 8 25) ;;
    sycl-200-g) recipe=(dpcpp sycl-large 4 5 -g) ;;
    sycl-2k-g) recipe=(dpcpp sycl-large 8 25 -g) ;;
    *) die "unknown module '$module': use ${corpus_modules[*]}" ;;
    esac
    key="${recipe[*]} $(find "bench/corpus/${recipe[1]}" -type f -exec cksum {} + |
      LC_ALL=C sort | cksum)"
    [[ -f $corpus_dir/$module.bc ]] || rm -f "$corpus_dir/$module.stamp"
    once "$corpus_dir/$module.stamp" "$key" build_module "$module" "${recipe[@]}"
  done
}

build_module() {
  "use_$2"
  note "building $1 into $corpus_dir; this can take minutes"
  if [[ $1 != *-19 ]]; then
    "bench/corpus/$3/build.sh" "$corpus_dir" "$1" "${@:4}"
    return
  fi
  # LLVM 19 cannot read a later one's bitcode.
  local folder suffix
  folder=$(toolchain_folder conda-19) || return
  PATH=$folder:$PATH "bench/corpus/$3/build.sh" "$corpus_dir/19" "${1%-19}" || return
  for suffix in bc inputs; do ln -sfn "19/${1%-19}.$suffix" "$corpus_dir/$1.$suffix"; done
}
