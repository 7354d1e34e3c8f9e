; A local function that only an exported alias exposes is a possible target of an indirect call.
; RUN: kerf split %s --by kernel -o %t
; RUN: llvm-nm --defined-only %t/part-0.bc | FileCheck %s
; CHECK: body
; CHECK: kernel
target triple = "spir64-unknown-unknown"

@exported = alias void (), ptr @body

define internal spir_func void @body() {
  ret void
}

define spir_kernel void @kernel(ptr %function) {
  call spir_func void %function()
  ret void
}
