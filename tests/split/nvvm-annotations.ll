; Functions that only !nvvm.annotations marks are kernels, and keep their launch bounds.
; RUN: kerf split %s --by kernel -o %t
; RUN: llc %t/part-0.bc -o - | FileCheck %s --check-prefix=FIRST
; RUN: llc %t/part-1.bc -o - | FileCheck %s --check-prefix=SECOND
; FIRST: .entry first
; FIRST: .maxntid 64
; SECOND: .entry second
target triple = "nvptx64-nvidia-cuda"

define void @first() {
  ret void
}

define void @second() {
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @first, !"kernel", i32 1, !"maxntidx", i32 64}
!1 = !{ptr @second, !"kernel", i32 1}
