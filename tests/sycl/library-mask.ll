; A bit for each library that a declaration needs, also on an architecture that LLVM does not know.
; RUN: %{images} --show mask -split=kernel %s | %{exactly}=CHECK

; CHECK:      image 0: uses_sinf
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 2
; CHECK-NEXT: image 1: uses_sin
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 4
; CHECK-NEXT: image 2: uses_memset
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 32
; CHECK-NEXT: image 3: uses_labs
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 2
; CHECK-NEXT: image 4: uses_imf_float2int_rn
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 64
; CHECK-NEXT: image 5: uses_imf_float2bfloat16
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 256
; CHECK-NEXT: image 6: uses_imf_double2int_rn
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 128
; CHECK-NEXT: image 7: uses_floor
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 0
; CHECK-NEXT: image 8: uses_cabsf
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 8
; CHECK-NEXT: image 9: uses_assert_fail
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 1
; CHECK-NEXT: image 10: uses___muldc3
; CHECK-NEXT:   devicelib req mask:
; CHECK-NEXT:     DeviceLibReqMask = 16
; CHECK-NEXT: end

target triple = "spir64_gen-unknown-unknown"
define spir_kernel void @uses_assert_fail() {
  call spir_func void @__devicelib_assert_fail()
  ret void
}
declare spir_func void @__devicelib_assert_fail()
define spir_kernel void @uses_sinf() {
  call spir_func void @__devicelib_sinf()
  ret void
}
declare spir_func void @__devicelib_sinf()
define spir_kernel void @uses_labs() {
  call spir_func void @__devicelib_labs()
  ret void
}
declare spir_func void @__devicelib_labs()
define spir_kernel void @uses_sin() {
  call spir_func void @__devicelib_sin()
  ret void
}
declare spir_func void @__devicelib_sin()
define spir_kernel void @uses_cabsf() {
  call spir_func void @__devicelib_cabsf()
  ret void
}
declare spir_func void @__devicelib_cabsf()
define spir_kernel void @uses___muldc3() {
  call spir_func void @__devicelib___muldc3()
  ret void
}
declare spir_func void @__devicelib___muldc3()
define spir_kernel void @uses_memset() {
  call spir_func void @__devicelib_memset()
  ret void
}
declare spir_func void @__devicelib_memset()
define spir_kernel void @uses_imf_float2int_rn() {
  call spir_func void @__devicelib_imf_float2int_rn()
  ret void
}
declare spir_func void @__devicelib_imf_float2int_rn()
define spir_kernel void @uses_imf_double2int_rn() {
  call spir_func void @__devicelib_imf_double2int_rn()
  ret void
}
declare spir_func void @__devicelib_imf_double2int_rn()
define spir_kernel void @uses_imf_float2bfloat16() {
  call spir_func void @__devicelib_imf_float2bfloat16()
  ret void
}
declare spir_func void @__devicelib_imf_float2bfloat16()
define spir_kernel void @uses_floor() {
  call spir_func void @__devicelib_floor()
  ret void
}
declare spir_func void @__devicelib_floor()
