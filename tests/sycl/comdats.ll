; A function that shares a comdat with a kernel stays with it only when nothing is split.
; RUN: %{images} --show contents -split=kernel %s | %{exactly}=SPLIT
; RUN: %{images} --show contents %s | %{exactly}=UNSPLIT

; SPLIT:      image 0: k
; SPLIT-NEXT:   defines: k(weak_odr)
; SPLIT-NEXT: end

; UNSPLIT:      image 0: k
; UNSPLIT-NEXT:   defines: k(weak_odr) sibling(linkonce_odr)
; UNSPLIT-NEXT:   variables: with_kernel(linkonce_odr)
; UNSPLIT-NEXT: end

target triple = "spir64-unknown-unknown"
$k = comdat any
$dead = comdat any
@with_kernel = linkonce_odr addrspace(1) global i32 0, comdat($k)
define weak_odr spir_kernel void @k() comdat {
  ret void
}
define linkonce_odr spir_func void @sibling() comdat($k) {
  ret void
}
define weak_odr spir_func void @dead() comdat {
  ret void
}
