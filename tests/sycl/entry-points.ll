; Kernels and SYCL_EXTERNAL functions are entry points; builtins and plain functions are not.
; RUN: %{images} --show contents,exported,names -split=kernel -emit-exported-symbols \
; RUN:   -emit-kernel-names %s | %{exactly}=ALL
; RUN: %{images} --show contents -split=kernel -emit-only-kernels-as-entry-points %s \
; RUN:   | %{exactly}=ONLY
; RUN: %{images} --show contents %s | %{exactly}=UNSPLIT

; ALL:      image 0: k2
; ALL-NEXT:   defines: k2(weak_odr)
; ALL-NEXT:   kernel names:
; ALL-NEXT:     k2 = 1
; ALL-NEXT: image 1: k1
; ALL-NEXT:   defines: k1 external(internal) plain(internal)
; ALL-NEXT:   kernel names:
; ALL-NEXT:     k1 = 1
; ALL-NEXT: image 2: external
; ALL-NEXT:   defines: external
; ALL-NEXT:   exported symbols:
; ALL-NEXT:     external = 1
; ALL-NEXT: end

; ONLY:      image 0: k2
; ONLY-NEXT:   defines: k2(weak_odr)
; ONLY-NEXT: image 1: k1
; ONLY-NEXT:   defines: k1 external(internal) plain(internal)
; ONLY-NEXT: end

; UNSPLIT:      image 0: k1 k2 external
; UNSPLIT-NEXT:   defines: k1 k2(weak_odr) external plain(internal)
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k1() #0 {
  call spir_func void @external()
  call spir_func void @plain()
  ret void
}
define weak_odr spir_kernel void @k2() {
  ret void
}
define spir_func void @external() #0 {
  ret void
}
define spir_func void @plain() {
  ret void
}
define spir_func void @__builtin_x() #0 {
  ret void
}
define spir_func void @_Z9__spirv_xv() #0 {
  ret void
}
define spir_func void @_Z8__sycl_xv() #0 {
  ret void
}
define spir_func void @_Z9__esimd_xv() #0 {
  ret void
}
attributes #0 = { "sycl-module-id"="a.cpp" }
