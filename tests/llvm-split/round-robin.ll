; -round-robin spreads equal functions evenly.
; RUN: %{tools}/llvm-split %s -j2 -round-robin -o %t.
; RUN: llvm-nm --defined-only %t.0 | count 2
; RUN: llvm-nm --defined-only %t.1 | count 2
target triple = "x86_64-unknown-linux-gnu"

define void @a() {
  ret void
}

define void @b() {
  ret void
}

define void @c() {
  ret void
}

define void @d() {
  ret void
}
