; An image names the sets that its kernels call, also when it defines a set itself.
; RUN: %{images} --show virtual -split=source %s | %{exactly}=SPLIT
; RUN: %{images} --show virtual %s | %{exactly}=UNSPLIT

; SPLIT:      image 0: one
; SPLIT-NEXT:   virtual functions:
; SPLIT-NEXT:     virtual-functions-set = "first"
; SPLIT-NEXT: image 1: k1 k2
; SPLIT-NEXT:   virtual functions:
; SPLIT-NEXT:     uses-virtual-functions-set = "first"
; SPLIT-NEXT: end

; UNSPLIT:      image 0: k1 k2 one
; UNSPLIT-NEXT:   virtual functions:
; UNSPLIT-NEXT:     uses-virtual-functions-set = "first"
; UNSPLIT-NEXT:     virtual-functions-set = "first"
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k1() #0 "calls-indirectly"="first" {
  ret void
}
define spir_kernel void @k2() #0 "calls-indirectly"="first" {
  ret void
}
define spir_func void @one() #0 "indirectly-callable"="first" {
  ret void
}
attributes #0 = { "sycl-module-id"="a.cpp" }
