; An indirect call brings in the functions of its type that are "referenced-indirectly".
; RUN: %{images} --show contents -split=kernel %s | %{exactly}=SPLIT
; RUN: %{images} --show contents %s | %{exactly}=UNSPLIT
; RUN: %{images} --show contents -split=kernel -allow-device-image-dependencies %s \
; RUN:   | %{exactly}=IMPORTS

; SPLIT:      image 0: idle
; SPLIT-NEXT:   defines: idle
; SPLIT-NEXT: image 1: calls
; SPLIT-NEXT:   defines: match calls
; SPLIT-NEXT: end

; UNSPLIT:      image 0: calls idle
; UNSPLIT-NEXT:   defines: match other_type calls idle
; UNSPLIT-NEXT: end

; IMPORTS:      image 0: idle
; IMPORTS-NEXT:   defines: idle
; IMPORTS-NEXT: image 1: calls
; IMPORTS-NEXT:   defines: calls
; IMPORTS-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_func void @match(i32 %x) "referenced-indirectly" {
  ret void
}
define linkonce_odr spir_func void @inline(i32 %x) "referenced-indirectly" {
  ret void
}
define spir_func void @other_type(i64 %x) "referenced-indirectly" {
  ret void
}
define spir_func void @unmarked(i32 %x) {
  ret void
}
define spir_kernel void @calls(ptr %f) {
  call spir_func void %f(i32 0)
  ret void
}
define spir_kernel void @idle() {
  ret void
}
