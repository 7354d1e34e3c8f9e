; An entry about a kernel goes with the kernel. Other entries and module flags go everywhere.
; RUN: kerf split %s --by kernel -S -o %t
; RUN: FileCheck %s -DKERNEL=first --implicit-check-not=second < %t/part-0.ll
; RUN: FileCheck %s -DKERNEL=second --implicit-check-not=first < %t/part-1.ll
; RUN: kerf split %s --parts 2 -S -o %t
; RUN: cat %t/*.ll | grep '!"hint"' | count 2
; RUN: cat %t/*.ll | grep '!"wchar_size"' | count 2

; CHECK: define spir_kernel void @[[KERNEL]]
; CHECK-DAG: !kernels = !{![[#]]}
; CHECK-DAG: !opencl.spir.version = !{![[#]]}
; CHECK-DAG: !{ptr @[[KERNEL]], !"hint"}
; CHECK-DAG: !"wchar_size"
target triple = "spir64-unknown-unknown"

define spir_kernel void @first() {
  ret void
}

define spir_kernel void @second() {
  ret void
}

!kernels = !{!0, !1}
!opencl.spir.version = !{!2}
!llvm.module.flags = !{!3}
!0 = !{ptr @first, !"hint"}
!1 = !{ptr @second, !"hint"}
!2 = !{i32 1, i32 2}
!3 = !{i32 1, !"wchar_size", i32 4}
