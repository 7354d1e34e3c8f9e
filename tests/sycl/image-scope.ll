; A device global with image scope may be used by one image only. The recursion, on which Intel's
; tool never finishes, makes no difference.
; RUN: rm -rf %t && mkdir %t
; RUN: not %{post-link} -device-globals -split=kernel %s -o %t/x.table 2>&1 | %{exactly}=ERROR
; RUN: ls -A %t | count 0
; RUN: %{images} --show globals -device-globals -split=source %s | %{exactly}=ONE-USER
; RUN: %{images} -split=kernel %s | %{exactly}=UNCHECKED

; ONE-USER:      image 0: idle
; ONE-USER-NEXT:   device globals:
; ONE-USER-NEXT:     id = [4, 1]
; ONE-USER-NEXT: image 1: k1 k2
; ONE-USER-NEXT:   device globals:
; ONE-USER-NEXT:     id = [4, 1]
; ONE-USER-NEXT: end

; UNCHECKED:      image 0: k2
; UNCHECKED-NEXT: image 1: k1
; UNCHECKED-NEXT: image 2: idle
; UNCHECKED-NEXT: end

; ERROR: sycl-post-link: device_global variable 'g' with property "device_image_scope" is used in more than one device image.

target triple = "spir64-unknown-unknown"
@g = addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="id" "sycl-device-image-scope"="true"
define spir_func void @recursive() {
  store i8 0, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i64 1)
  call spir_func void @recursive()
  ret void
}
define spir_kernel void @k1() {
  call spir_func void @recursive()
  ret void
}
define spir_kernel void @k2() {
  call spir_func void @recursive()
  ret void
}
define spir_kernel void @idle() "sycl-module-id"="b.cpp" {
  ret void
}
