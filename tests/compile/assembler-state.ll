; Functions whose assembly changes the same assembler variable are compiled together.
; RUN: %{compile-check} %s
; RUN: kerf compile %s --mcpu gfx90a -o %t && llvm-objdump -d %t | FileCheck %s
; CHECK: s_nop 1
; CHECK: s_nop 2
; Units: 1

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @first() {
  call void asm sideeffect ".ifndef N\0A.set N, 0\0A.endif\0A.set N, N+1\0As_nop N", ""()
  ret void
}

define amdgpu_kernel void @second() {
  call void asm sideeffect ".ifndef N\0A.set N, 0\0A.endif\0A.set N, N+1\0As_nop N", ""()
  ret void
}
