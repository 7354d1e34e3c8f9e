; A sanitizer's table becomes a device global of every image.
; RUN: %{images} --show contents,misc,globals -split=kernel -device-globals %s \
; RUN:   | %{exactly}=ASAN
; RUN: sed s/__Asan/__Msan/ %s | %{images} --show misc,ir - | FileCheck %s -DNAME=msan -DTABLE=Msan
; RUN: sed s/__Asan/__Tsan/ %s | %{images} --show misc,ir - | FileCheck %s -DNAME=tsan -DTABLE=Tsan

; ASAN:      image 0: k2
; ASAN-NEXT:   defines: k2
; ASAN-NEXT:   variables: __AsanKernelMetadata
; ASAN-NEXT:   misc properties:
; ASAN-NEXT:     sanUsed = "asan"
; ASAN-NEXT:   device globals:
; ASAN-NEXT:     table = [16, 1]
; ASAN-NEXT: image 1: k1
; ASAN-NEXT:   defines: k1
; ASAN-NEXT:   variables: __AsanKernelMetadata
; ASAN-NEXT:   misc properties:
; ASAN-NEXT:     sanUsed = "asan"
; ASAN-NEXT:   device globals:
; ASAN-NEXT:     table = [16, 1]
; ASAN-NEXT: end

; CHECK: sanUsed = "[[NAME]]"
; CHECK: %0 = type { [2 x i64] }
; CHECK: @__[[TABLE]]KernelMetadata = {{.*}}addrspace(1) global %0 { [2 x i64] [i64 1, i64 2] }, !spirv.Decorations
; CHECK: !{i32 6147, i32 0, !"_Z20__SanitizerKernelMetadata"}

target triple = "spir64-unknown-unknown"
@__AsanKernelMetadata = appending addrspace(1) global [2 x i64] [i64 1, i64 2] "sycl-device-global-size"="8" "sycl-device-image-scope" "sycl-unique-id"="table"
define spir_kernel void @k1() {
  ret void
}
define spir_kernel void @k2() {
  ret void
}
