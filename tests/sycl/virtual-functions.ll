; Each set of virtual functions has an image; vtables elsewhere refer to declarations.
; RUN: %{images} --show contents,virtual,symbols -split=source \
; RUN:   -emit-only-kernels-as-entry-points -emit-exported-symbols %s | %{exactly}=SPLIT
; RUN: %{images} --show contents,virtual -emit-only-kernels-as-entry-points %s \
; RUN:   | %{exactly}=UNSPLIT
; RUN: %{images} --show contents,symbols -split=source -allow-device-image-dependencies \
; RUN:   -emit-imported-symbols %s | %{exactly}=IMPORTS

; SPLIT:      image 0: two
; SPLIT-NEXT:   defines: two
; SPLIT-NEXT:   virtual functions:
; SPLIT-NEXT:     virtual-functions-set = "second"
; SPLIT-NEXT: image 1: one
; SPLIT-NEXT:   defines: one
; SPLIT-NEXT:   virtual functions:
; SPLIT-NEXT:     virtual-functions-set = "first"
; SPLIT-NEXT: image 2: k
; SPLIT-NEXT:   defines: k
; SPLIT-NEXT:   declares: one two
; SPLIT-NEXT:   variables: vtable(linkonce_odr)
; SPLIT-NEXT:   virtual functions:
; SPLIT-NEXT:     uses-virtual-functions-set = "first"
; SPLIT-NEXT: end

; UNSPLIT:      image 0: k one two
; UNSPLIT-NEXT:   defines: k one two
; UNSPLIT-NEXT:   variables: vtable(linkonce_odr)
; UNSPLIT-NEXT:   virtual functions:
; UNSPLIT-NEXT:     uses-virtual-functions-set = "first"
; UNSPLIT-NEXT:     virtual-functions-set = "first"
; UNSPLIT-NEXT: end

; IMPORTS:      image 0: two
; IMPORTS-NEXT:   defines: two
; IMPORTS-NEXT: image 1: one
; IMPORTS-NEXT:   defines: one
; IMPORTS-NEXT: image 2: k
; IMPORTS-NEXT:   defines: k
; IMPORTS-NEXT:   declares: one two
; IMPORTS-NEXT:   variables: vtable(linkonce_odr)
; IMPORTS-NEXT: end

target triple = "spir64-unknown-unknown"
$one = comdat any
@vtable = linkonce_odr addrspace(1) constant [2 x ptr] [ptr @one, ptr @two]
define spir_kernel void @k(ptr %object) #0 "calls-indirectly"="first" {
  store ptr addrspace(1) @vtable, ptr %object
  ret void
}
define linkonce_odr spir_func void @one() #0 "indirectly-callable"="first" comdat {
  ret void
}
define linkonce_odr spir_func void @two() #0 "indirectly-callable"="second" {
  ret void
}
attributes #0 = { "sycl-module-id"="a.cpp" }
