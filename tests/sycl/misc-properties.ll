; Register modes and the optimization level come from the first entry point that has them.
; RUN: %{images} --show misc -split=kernel %s | %{exactly}=SPLIT
; RUN: %{images} --show misc %s | %{exactly}=UNSPLIT

; SPLIT:      image 0: k2
; SPLIT-NEXT:   misc properties:
; SPLIT-NEXT:     optLevel = 3
; SPLIT-NEXT:     sycl-grf-size = 256
; SPLIT-NEXT: image 1: k1
; SPLIT-NEXT:   misc properties:
; SPLIT-NEXT:     optLevel = 0
; SPLIT-NEXT:     sycl-register-alloc-mode = 2
; SPLIT-NEXT: image 2: k0
; SPLIT-NEXT: end

; UNSPLIT:      image 0: k0 k1 k2
; UNSPLIT-NEXT:   misc properties:
; UNSPLIT-NEXT:     optLevel = 0
; UNSPLIT-NEXT:     sycl-grf-size = 256
; UNSPLIT-NEXT:     sycl-register-alloc-mode = 2
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k0() {
  ret void
}
define spir_kernel void @k1() "sycl-register-alloc-mode"="2" "sycl-optlevel"="0" {
  ret void
}
define spir_kernel void @k2() "sycl-grf-size"="256" "sycl-optlevel"="3" {
  ret void
}
