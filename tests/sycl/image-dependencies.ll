; An exported function is defined in one image, and imported by the others.
; RUN: %{images} --show contents,symbols -split=source -allow-device-image-dependencies \
; RUN:   -emit-exported-symbols -emit-imported-symbols %s | %{exactly}=SPLIT
; RUN: %{images} --show contents,symbols -split=source -emit-exported-symbols \
; RUN:   -emit-imported-symbols %s | %{exactly}=WITHOUT
; RUN: %{images} --show contents,symbols -allow-device-image-dependencies \
; RUN:   -emit-imported-symbols %s | %{exactly}=UNSPLIT

; SPLIT:      image 0: exported
; SPLIT-NEXT:   defines: exported helper(internal)
; SPLIT-NEXT:   exported symbols:
; SPLIT-NEXT:     exported = 1
; SPLIT-NEXT: image 1: k
; SPLIT-NEXT:   defines: k
; SPLIT-NEXT:   declares: exported elsewhere __reserved _Z3__fv _ZN4__ns1fEv _ZN2ns3__fEv _Z3__tIiEvv llvm.donothing
; SPLIT-NEXT:   imported symbols:
; SPLIT-NEXT:     _Z3__tIiEvv = 1
; SPLIT-NEXT:     _ZN2ns3__fEv = 1
; SPLIT-NEXT:     elsewhere = 1
; SPLIT-NEXT:     exported = 1
; SPLIT-NEXT: end

; WITHOUT:      image 0: exported
; WITHOUT-NEXT:   defines: exported helper(internal)
; WITHOUT-NEXT:   exported symbols:
; WITHOUT-NEXT:     exported = 1
; WITHOUT-NEXT: image 1: k
; WITHOUT-NEXT:   defines: k exported(internal) helper(internal)
; WITHOUT-NEXT:   declares: elsewhere __reserved _Z3__fv _ZN4__ns1fEv _ZN2ns3__fEv _Z3__tIiEvv llvm.donothing
; WITHOUT-NEXT: end

; UNSPLIT:      image 0: k exported
; UNSPLIT-NEXT:   defines: k exported helper(internal)
; UNSPLIT-NEXT:   declares: elsewhere __reserved _Z3__fv _ZN4__ns1fEv _ZN2ns3__fEv _Z3__tIiEvv llvm.donothing
; UNSPLIT-NEXT:   imported symbols:
; UNSPLIT-NEXT:     _Z3__tIiEvv = 1
; UNSPLIT-NEXT:     _ZN2ns3__fEv = 1
; UNSPLIT-NEXT:     elsewhere = 1
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k() "sycl-module-id"="a.cpp" {
  call spir_func void @exported()
  call spir_func void @elsewhere()
  call spir_func void @__reserved()
  call spir_func void @_Z3__fv()
  call spir_func void @_ZN4__ns1fEv()
  call spir_func void @_ZN2ns3__fEv()
  call spir_func void @_Z3__tIiEvv()
  call void @llvm.donothing()
  ret void
}
define spir_func void @exported() "sycl-module-id"="b.cpp" {
  call spir_func void @helper()
  ret void
}
define spir_func void @helper() {
  ret void
}
declare spir_func void @elsewhere()
declare spir_func void @__reserved()
declare spir_func void @_Z3__fv()
declare spir_func void @_ZN4__ns1fEv()
declare spir_func void @_ZN2ns3__fEv()
declare spir_func void @_Z3__tIiEvv()
