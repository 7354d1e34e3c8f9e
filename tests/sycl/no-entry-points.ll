; A module without entry points still gives one image.
; RUN: %{images} --show contents,requirements -split=kernel %s | %{exactly}=CHECK

; CHECK:      image 0:
; CHECK-NEXT:   defines: target
; CHECK-NEXT:   variables: v
; CHECK-NEXT:   device requirements:
; CHECK-NEXT:     aspects = []
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
@v = addrspace(1) global i32 0
define spir_func void @plain() {
  ret void
}
define spir_func void @target() "referenced-indirectly" {
  ret void
}
