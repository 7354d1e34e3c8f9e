; All units number their formats in one table, and each kernel keeps its buffer argument.
; RUN: %{compile-check} %s -O0 -O2
; RUN: kerf compile %s --mcpu gfx90a -o %t
; RUN: llvm-readelf --notes %t | FileCheck %s --implicit-check-not=NT_AMDGPU_METADATA
; CHECK: NT_AMDGPU_METADATA
; CHECK-COUNT-2: hidden_printf_buffer
; CHECK: amdhsa.printf:
; CHECK-NEXT: '1:1:4:
; CHECK-NEXT: '2:1:4:

target triple = "amdgcn-amd-amdhsa"

@.str = private unnamed_addr addrspace(4) constant [5 x i8] c"a %d\00"
@.str.1 = private unnamed_addr addrspace(4) constant [5 x i8] c"b %d\00"

declare i32 @printf(ptr addrspace(4), ...)

define hidden ptr addrspace(1) @__printf_alloc(i32 %size) noinline {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %arguments, i64 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %slot
  ret ptr addrspace(1) %buffer
}

define amdgpu_kernel void @a(i32 %value) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @.str, i32 %value)
  ret void
}

define amdgpu_kernel void @b(i32 %value) {
  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @.str.1, i32 %value)
  ret void
}
