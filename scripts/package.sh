# shellcheck shell=bash
# Packs the installed tree with the shared libraries that it needs, other than the C library's, and
# with the notices of all that it bundles or links statically.

# Prints the paths of what the program has linked in: the archives that CMake names, which it does
# by absolute paths unless they are kerf's own, and the code that the compiler adds to any program.
static_inputs() {
  local name
  ninja -C "$build_dir" -t query bin/kerf | sed -n 's/^ *| \(\/.*\.[ao]\)$/\1/p'
  for name in crt1.o crtbegin.o libgcc.a libgcc_eh.a libstdc++.a; do
    "$CXX" "-print-file-name=$name"
  done
  # toml++ is compiled in from its headers.
  ninja -C "$build_dir" -t deps | sed -n 's|^ *\(/.*/toml++/toml\.h\(pp\)\?\)$|\1|p' | sort -u
}

# make_package: writes $archive.
make_package() {
  use_preset release
  build kerf
  have patchelf || apt_install patchelf

  local name tree library path foreign
  name=kerf-$("$build_dir/bin/kerf" --version | cut -d ' ' -f 2)-linux-$(uname -m)
  tree=$build_dir/package/$name
  archive=$build_dir/$name.tar.gz
  rm -rf "$build_dir/package" "$archive"
  cmake --install "$build_dir" --prefix "$tree" --strip >/dev/null

  mkdir "$tree/lib/kerf"
  foreign=$(static_inputs)
  while read -r library path; do
    [[ ! $library =~ ^lib(c|dl|m|pthread|rt)\.so ]] || continue
    cp "$path" "$tree/lib/kerf/$library"
    foreign+=$'\n'$path
  done < <(ldd "$build_dir/bin/kerf" | sed -n 's/^\t\(.*\) => \(.*\) (.*/\1 \2/p')
  xargs -d '\n' python3 scripts/notices.py "$tree/share/doc/kerf/notices" <<<"$foreign" ||
    die "the archive may not go without these notices: reinstall their packages"
  strip --strip-debug "$tree"/lib/kerf/*
  # Unlike RUNPATH, RPATH holds for the libraries' own libraries too.
  patchelf --force-rpath --set-rpath "\$ORIGIN/../lib/kerf" "$tree/bin/kerf"

  tar -C "$build_dir/package" --owner=0 --group=0 --sort=name -czf "$archive" "$name"
}
