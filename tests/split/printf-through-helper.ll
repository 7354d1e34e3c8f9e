; A kernel that reads the printf buffer only through a shared callee is in the object that has the
; table, or the runtime would give it no buffer.
; RUN: rm -rf %t && kerf split %s --parts 4 -o %t
; RUN: ls %t/part-*.bc | xargs -I{} llc -mcpu=gfx90a {} -o - > %t/all.s
; RUN: grep amdhsa.printf %t/all.s | count 1
; RUN: grep hidden_printf_buffer %t/all.s | count 2
target triple = "amdgcn-amd-amdhsa"

define internal void @print(i32 %x) noinline {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %arguments, i64 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %slot
  store i32 %x, ptr addrspace(1) %buffer
  ret void
}

define protected amdgpu_kernel void @first() {
  call void @print(i32 1)
  ret void
}

define protected amdgpu_kernel void @second() {
  call void @print(i32 2)
  ret void
}

!llvm.printf.fmts = !{!0}
!0 = !{!"1:1:4:value %d"}
