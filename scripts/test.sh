# shellcheck shell=bash
# Runs the test suites. Each writes a JUnit report, and tally.py sums them up.

# run_lit FOLDER REPORT [OPTION...]
run_lit() {
  lit --succinct --verbose --no-progress-bar --xunit-xml-output "$2" --param "build=$build_dir" \
    --param "llvm=$(llvm-config --bindir)" "${@:3}" "$1"
}

# Reports go to files in $findings, since a test that expects a refusal would take one for it.
watch_sanitizers() {
  findings=$build_dir/findings
  rm -rf "$findings" && mkdir "$findings"
  local common="halt_on_error=1:log_path='$findings/report'"
  # LLVM is not instrumented, and would not unpoison what its inlined allocators poison in kerf.
  export ASAN_OPTIONS=$common:allow_user_poisoning=0:${ASAN_OPTIONS:-}
  export UBSAN_OPTIONS=$common:print_stacktrace=1:${UBSAN_OPTIONS:-}
  local excused="suppressions='$PWD/tests/support/tsan.supp'"
  export TSAN_OPTIONS=$common:atexit_sleep_ms=0:$excused:${TSAN_OPTIONS:-}
}

# run_tests [PRESET] [LIT-OPTION...]
run_tests() {
  if [[ ${1:--} == -* ]]; then set -- release "$@"; fi
  use_preset "$1"
  require lit FileCheck ld.lld
  if conda_manager >/dev/null; then use_cuda_toolkit; fi
  build all

  watch_sanitizers

  local unit=$build_dir/unit.xml lit=$build_dir/lit.xml status=0
  rm -f "$unit" "$lit"
  "$build_dir/bin/kerf-unit-tests" --gtest_brief=1 "--gtest_output=xml:$unit" || status=1
  run_lit tests "$lit" "${@:2}" || status=1
  python3 scripts/tally.py "$unit" "$lit"
  find "$findings" -type f -exec cat {} + | (! grep '') || status=1
  return $status
}

# run_toolchain_tests [LIT-OPTION...]
run_toolchain_tests() {
  use_preset release
  build kerf
  build kerf-compare-indexes
  use_hip
  build_corpus hip-calls hip-debug
  use_cuda
  build_corpus cuda-cub
  use_dpcpp
  use_igc
  use_openmp
  apt_install slurmctld slurmd slurm-client munge chromium chromium-driver graphviz hipcc \
    make sccache nginx-light openssl
  conda_install cmake-3.21 cmake=3.21.3

  local report=$build_dir/toolchains.xml toolchains status=0
  toolchains=$(toolchain_list "${quick_toolchains[@]}")
  rm -f "$report"
  run_lit tests/toolchains "$report" --param "corpus=$corpus_dir" --param "dpcpp=$dpcpp_dir" \
    --param "device-libs=$ROCM_DEVICE_LIBS" --param "igc=$igc_dir" \
    --param "cuda=$CUDA_PATH" --param "oldest-cmake=$dev_home/cmake-3.21/bin/cmake" \
    --param "openmp=$OPENMP_RUNTIME" \
    --param "objects=$dev_home/sycl-objects" --param "toolchains=$toolchains" "$@" || status=1
  python3 scripts/tally.py "$report"
  return $status
}

# run_release_tests [LIT-OPTION...]
run_release_tests() {
  use_preset release
  build kerf
  local report=$build_dir/releases.xml folders status=0
  folders=$(dpcpp_list "${other_dpcpp_releases[@]}")
  rm -f "$report"
  run_lit tests/dpcpp-releases "$report" --param "folders=$folders" "$@" || status=1
  python3 scripts/tally.py "$report"
  return $status
}

# run_fuzzer [SECONDS]: what it learns stays in the build folder, and so does an input that fails.
run_fuzzer() {
  use_preset sanitize
  build kerf-fuzzer
  mkdir -p "$build_dir"/fuzz/{corpus,empty}
  local seeds=$PWD/tests/fuzz/seeds
  cd "$build_dir/fuzz/empty" || return
  ASAN_OPTIONS=allow_user_poisoning=0 "$build_dir/bin/kerf-fuzzer" ../corpus "$seeds" \
    "-max_total_time=${1:-60}" -max_len=2000 -timeout=20 -artifact_prefix=../ -verbosity=0 \
    -print_funcs=0 -print_final_stats=1
}

# run_package_tests [LIT-OPTION...]
run_package_tests() {
  make_package
  use_hip
  use_dpcpp
  apt_install git man-db zsh

  local report=$build_dir/package.xml outside toolchains status=0
  toolchains=$(toolchain_list "${quick_toolchains[@]}" "${slow_toolchains[@]}")
  rm -f "$report"
  outside=$(mktemp -d)
  run_lit tests/package "$report" --param "archive=$archive" --param "outside=$outside" \
    --param "device-libs=$ROCM_DEVICE_LIBS" --param "dpcpp=$dpcpp_dir" \
    --param "toolchains=$toolchains" --workers 1 "$@" || status=1
  rm -rf "$outside"
  python3 scripts/tally.py "$report"
  return $status
}
