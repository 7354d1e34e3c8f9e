# shellcheck shell=bash
# Packs the installed tree with the shared libraries that it needs, other than the C library's.

# make_package: writes $archive.
make_package() {
  use_preset release
  build kerf
  have patchelf || apt_install patchelf

  local name tree library path
  name=kerf-$("$build_dir/bin/kerf" --version | cut -d ' ' -f 2)-linux-$(uname -m)
  tree=$build_dir/package/$name
  archive=$build_dir/$name.tar.gz
  rm -rf "$build_dir/package"
  cmake --install "$build_dir" --prefix "$tree" --strip >/dev/null

  mkdir "$tree/lib/kerf"
  ldd "$build_dir/bin/kerf" | sed -n 's/^\t\(.*\) => \(.*\) (.*/\1 \2/p' |
    while read -r library path; do
      [[ $library =~ ^lib(c|dl|m|pthread|rt)\.so ]] || cp "$path" "$tree/lib/kerf/$library"
    done
  strip --strip-debug "$tree"/lib/kerf/*
  # Unlike RUNPATH, RPATH holds for the libraries' own libraries too.
  patchelf --force-rpath --set-rpath "\$ORIGIN/../lib/kerf" "$tree/bin/kerf"

  tar -C "$build_dir/package" --owner=0 --group=0 --sort=name -czf "$archive" "$name"
}
