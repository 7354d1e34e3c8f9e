# shellcheck shell=bash
# Runs the test suites. Each writes a JUnit report, and tally.py sums them up.

# run_lit FOLDER REPORT [OPTION...]
run_lit() {
  lit --succinct --verbose --no-progress-bar --xunit-xml-output "$2" --param "build=$build_dir" \
    --param "llvm=$(llvm-config --bindir)" "${@:3}" "$1"
}

# run_tests [PRESET] [LIT-OPTION...]
run_tests() {
  if [[ ${1:--} == -* ]]; then set -- release "$@"; fi
  use_preset "$1"
  require lit FileCheck ld.lld
  build all

  # A report aborts, so that `not kerf` cannot take it for a refusal. LLVM's own code is not
  # instrumented, and would not unpoison the memory that its inlined allocators poison in ours.
  export ASAN_OPTIONS=abort_on_error=1:allow_user_poisoning=0:${ASAN_OPTIONS:-}
  export UBSAN_OPTIONS=abort_on_error=1:halt_on_error=1:print_stacktrace=1:${UBSAN_OPTIONS:-}

  local unit=$build_dir/unit.xml lit=$build_dir/lit.xml status=0
  rm -f "$unit" "$lit"
  "$build_dir/bin/kerf-unit-tests" --gtest_brief=1 "--gtest_output=xml:$unit" || status=1
  run_lit tests "$lit" "${@:2}" || status=1
  python3 scripts/tally.py "$unit" "$lit"
  return $status
}

# run_toolchain_tests [LIT-OPTION...]
run_toolchain_tests() {
  use_preset release
  build kerf
  use_hip
  build_corpus hip-calls hip-debug
  if have_cuda; then build_corpus cuda-cub; fi
  use_dpcpp
  use_igc

  local report=$build_dir/toolchains.xml status=0
  rm -f "$report"
  run_lit tests/toolchains "$report" --param "corpus=$corpus_dir" --param "dpcpp=$dpcpp_dir" \
    --param "device-libs=$ROCM_DEVICE_LIBS" --param "igc=$igc_dir" \
    --param "objects=$dev_home/sycl-objects" "$@" || status=1
  python3 scripts/tally.py "$report"
  return $status
}
