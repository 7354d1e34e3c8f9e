; Kernels with one value of the attribute share an image, numbered by first appearance. Those without
; it share one too.
; RUN: kerf split %s --by source -o %t
; RUN: llvm-nm -j %t/*.bc | grep -v bc: | xargs -d '\n' -I{} echo {}. | xargs \
; RUN:   | FileCheck %s --check-prefix=SOURCE
; RUN: grep '"category"' %t/plan.json | FileCheck %s --check-prefix=FILES
; RUN: kerf split %s --by attribute=stage -o %t
; RUN: llvm-nm -j %t/*.bc | grep -v bc: | xargs -d '\n' -I{} echo {}. | xargs \
; RUN:   | FileCheck %s --check-prefix=STAGE

; SOURCE: . a. c. . b. . d.{{$}}
; STAGE: . a. b. . c. d.{{$}}
; FILES:      "z.cpp"
; FILES-NEXT: "y.cpp"
; FILES-NEXT: ""
target triple = "spir64-unknown-unknown"

define spir_kernel void @a() "sycl-module-id"="z.cpp" "stage"="late" {
  ret void
}

define spir_kernel void @b() "sycl-module-id"="y.cpp" "stage"="late" {
  ret void
}

define spir_kernel void @c() "module-id"="z.cpp" "stage"="early" {
  ret void
}

define spir_kernel void @d() "stage"="early" {
  ret void
}
