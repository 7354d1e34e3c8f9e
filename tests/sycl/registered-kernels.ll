; Named metadata about a kernel goes only to that kernel's image.
; RUN: %{images} --show registered -split=kernel %s | %{exactly}=CHECK
; RUN: %{images} --show ir -split=kernel %s | FileCheck %s --check-prefix=MODES

; CHECK:      image 0: k2
; CHECK-NEXT:   registered kernels:
; CHECK-NEXT:     second<int> = "k2"
; CHECK-NEXT: image 1: k1
; CHECK-NEXT:   registered kernels:
; CHECK-NEXT:     first = "k1"
; CHECK-NEXT: end

; MODES:     image 0: k2
; MODES-NOT: !spirv.ExecutionMode
; MODES:     image 1: k1
; MODES-DAG: "sycl-entry-point"
; MODES-DAG: !spirv.ExecutionMode = !{[[MODE:![0-9]+]]}
; MODES-DAG: !sycl-esimd-split-status = !{[[STATUS:![0-9]+]]}
; MODES-DAG: [[MODE]] = !{ptr @k1, i32 31}
; MODES-DAG: [[STATUS]] = !{i8 0}

target triple = "spir64-unknown-unknown"
define spir_kernel void @k1() {
  ret void
}
define spir_kernel void @k2() {
  ret void
}
!sycl_registered_kernels = !{!0}
!spirv.ExecutionMode = !{!1}
!0 = !{!{!"first", !"k1"}, !{!"second<int>", !"k2"}}
!1 = !{ptr @k1, i32 31}
