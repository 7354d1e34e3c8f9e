; An image defines the functions that a !callees list names, and no other possible target.
; RUN: kerf split %s --by kernel -S -o %t
; RUN: FileCheck %s --implicit-check-not=unlisted < %t/part-0.ll
; CHECK: define spir_func void @listed
; CHECK: !{ptr @listed}
target triple = "spir64-unknown-unknown"

define spir_func void @listed() {
  ret void
}

define spir_func void @unlisted() {
  ret void
}

define spir_kernel void @kernel(ptr %function) {
  call spir_func void %function(), !callees !{ptr @listed}
  ret void
}
