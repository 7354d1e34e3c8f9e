; The size and scope of each device global, and the size of each host pipe.
; RUN: %{images} --show globals,pipes -device-globals %s | %{exactly}=CHECK
; RUN: %{images} --show globals,pipes %s | %{exactly}=OFF

; CHECK:      image 0: k
; CHECK-NEXT:   device globals:
; CHECK-NEXT:     plain = [4, 0]
; CHECK-NEXT:     scoped = [8, 1]
; CHECK-NEXT:     unscoped = [1, 0]
; CHECK-NEXT:   host pipes:
; CHECK-NEXT:     pipe = [12]
; CHECK-NEXT: end

; OFF:      image 0: k
; OFF-NEXT:   host pipes:
; OFF-NEXT:     pipe = [12]
; OFF-NEXT: end

target triple = "spir64-unknown-unknown"
@a = addrspace(1) global i32 0 "sycl-device-global-size"="4" "sycl-unique-id"="plain"
@b = addrspace(1) global i64 0 "sycl-device-global-size"="8" "sycl-unique-id"="scoped" "sycl-device-image-scope"
@c = addrspace(1) global i8 0 "sycl-device-global-size"="1" "sycl-unique-id"="unscoped" "sycl-device-image-scope"="false"
@d = addrspace(1) global i8 0 "sycl-host-pipe" "sycl-host-pipe-size"="12" "sycl-unique-id"="pipe"
define spir_kernel void @k() {
  ret void
}
