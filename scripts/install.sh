# shellcheck shell=bash
# Installs packages from conda-forge and Debian, each only once.

dev_home=$(realpath -m "${KERF_DEV_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/kerf-dev}")

note() { echo "dev: $*" >&2; }

die() {
  note "error: $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

# require PROGRAM...
require() {
  local program missing=()
  for program; do have "$program" || missing+=("$program"); done
  ((${#missing[@]} == 0)) || die "install ${missing[*]}, or micromamba and run this again"
}

# once STAMP KEY COMMAND...: runs COMMAND unless it has already finished with this KEY.
# The stamp is written last, so that work cut short is done again.
once() (
  local stamp=$1 key=$2
  mkdir -p "$(dirname "$stamp")"
  exec 9>>"$stamp"
  flock 9 # Several checkouts may share one dev home.
  [[ $(<"$stamp") == "$key" ]] && return
  : >"$stamp"
  "${@:3}" >&2 9>&-
  echo "$key" >&9
)

conda_manager() { type -P micromamba || type -P mamba || type -P conda; }

# conda_install NAME PACKAGE...: makes $dev_home/NAME hold these packages.
conda_install() { once "$dev_home/$1.stamp" "${*:2}" conda_create "$@"; }

conda_create() {
  local prefix=$dev_home/$1 manager
  manager=$(conda_manager) || die "install micromamba, mamba or conda, to get: ${*:2}"
  note "installing $1 from conda-forge into $prefix"
  rm -rf "$prefix"
  "$manager" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "${@:2}"
}

# conda_add_alone NAME PACKAGE: adds one package to $dev_home/NAME. Unlike --no-deps, this works
# when the channel lacks some of its dependencies.
conda_add_alone() {
  local manager url
  manager=$(conda_manager)
  url=$("$manager" search --json --override-channels -c conda-forge "$2" |
    sed -n 's/.*"url": *"\([^"]*\)".*/\1/p' | tail -n 1)
  [[ $url ]] || die "conda-forge has no $2"
  "$manager" install --yes --quiet --prefix "$dev_home/$1" "$url"
}

# apt_unpack NAME PACKAGE...: unpacks Debian's packages into $dev_home/NAME, without installing them.
apt_unpack() { once "$dev_home/$1.stamp" "${*:2}" unpack_packages "$@"; }

unpack_packages() (
  rm -rf "${dev_home:?}/$1" && mkdir -p "$dev_home/$1" && cd "$dev_home/$1" || exit
  note "unpacking Debian's ${*:2} into $dev_home/$1"
  apt-get download -qq "${@:2}" || { apt-get update -qq && apt-get download -qq "${@:2}"; } || exit
  for package in *.deb; do dpkg --extract "$package" . || exit; done
)

# apt_install PACKAGE...
apt_install() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  have apt-get || die "this needs Debian's packages: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  note "installing Debian's ${missing[*]}"
  # An unrelated package source that fails to update need not stop the install.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
    die "could not install ${missing[*]}: install them as root, and run this again"
}
