# shellcheck shell=bash
# Runs every formatter and linter, and fails at the end if any of them complained.

# cpp_files SUFFIX-REGEX: the project's own C++, NUL-separated. The corpus is input, not source.
cpp_files() {
  find include src tests/{fuzz,support,unit} examples -regextype posix-extended -regex ".*\.($1)" -print0
}

clang_format() { cpp_files 'cpp|h|hip' | xargs -0 clang-format "$@"; }

# From release 22, clang-tidy's checks skip LLVM's headers.
clang_tidy() {
  local program=clang-tidy
  if conda_manager >/dev/null; then program=$(toolchain_folder conda-22)/clang-tidy; fi
  cpp_files cpp | xargs -0 python3 scripts/tidy.py "$program" "$build_dir"
}

# Following dev's `source` lines lets shellcheck see the variables that the scripts share.
shell_check() {
  shellcheck --external-sources --check-sourced dev .ci/run examples/*/*.sh bench/corpus/*/*.sh \
    share/kerf.bash
}

# lint [--fix]
lint() {
  [[ $* == '' || $* == --fix ]] || die "usage: ./dev lint [--fix]"
  use_preset release
  require clang-format clang-tidy ruff mypy shellcheck
  if (($#)); then
    clang_format -i
    ruff check --quiet --fix-only
    ruff format --quiet
  fi
  build all # clang-tidy reads the generated headers.

  local check failed=()
  for check in 'clang_format --dry-run --Werror' 'ruff check' 'ruff format --check' mypy \
    shell_check clang_tidy; do
    note "$check"
    $check || failed+=("${check%% *}")
  done
  ((${#failed[@]} == 0)) || die "lint failed: ${failed[*]}"
  note "lint is clean"
}
