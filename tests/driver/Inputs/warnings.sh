# usage: warnings.sh COMPILER FLAG...
# Through kerf, the back end's warnings have clang's first lines, and come from the cache.
set -eu
compiler=("$@" --offload-device-only --no-gpu-bundle-output -c warnings.hip)
export KERF_STATS=stats/ KERF_CACHE_DIR=cache

# usage: served WARNINGS FLAG...
served() {
  echo "served $*"
  rm -rf stats
  python3 same.py "${compiler[@]}" "${@:2}" >messages
  test "$(grep -c ' warning: ' messages)" = "$1"
  grep -rq '"front end"' stats
  if grep -r '"reason": "[^"]' stats | grep 'only the compiler'; then exit 1; fi
}
cached() {
  served "$@"
  grep -rq '"misses": 0' stats
}
fails() {
  echo "fails $*"
  python3 same.py "${compiler[@]}" "$@" | grep -x 'status 1'
}
pragma() { echo "-DPRAGMA=\"clang diagnostic $1 \\\"-Wpass-failed\\\"\""; }

served 4
cached 4 -Wall -Werror -Wno-error=pass-failed -fno-show-column -fno-caret-diagnostics
cached 0 -Wno-pass-failed
cached 4 -Wno-everything -Wpass-failed
cached 3 "$(pragma ignored)"
cached 1 -Werror -Wno-pass-failed "$(pragma warning)"
fails -Wno-pass-failed -Werror=pass-failed
fails -Wno-pass-failed "$(pragma error)"
served 13 -DAMBIGUOUS -Wframe-larger-than=200
cached 1 -DAMBIGUOUS -Wframe-larger-than=200 -Wno-pass-failed
served 12 -DAMBIGUOUS -g -ffast-math
served 4 -g -fdebug-prefix-map="$PWD"=/nowhere -ffast-math -Rpass-analysis=kernel-resource-usage
