; OpenCL's printf, not yet lowered: one table with distinct ids, and a buffer for each kernel that
; prints, directly or through a callee.
; RUN: %{split-check} %s
; RUN: rm -rf %t && kerf split %s --parts 4 -o %t
; RUN: ls %t/part-*.bc | xargs -I{} llc -mcpu=gfx90a -filetype=obj {} -o {}.o
; RUN: ld.lld -shared --no-undefined %t/*.o -o %t/linked
; RUN: llvm-readelf --notes %t/linked > %t/notes
; RUN: FileCheck %s --check-prefix=TABLE < %t/notes
; RUN: grep -E 'hidden_printf_buffer|^    \.name:' %t/notes > %t/buffers
; RUN: grep -B1 -E 'name: +direct' %t/buffers | grep hidden_printf_buffer
; RUN: grep -B1 -E 'name: +through_callee' %t/buffers | grep hidden_printf_buffer

; TABLE:      amdhsa.printf:
; TABLE-NEXT: 1:1:4:{{one|two}} %d
; TABLE-NEXT: 2:1:4:{{one|two}} %d
; TABLE-NOT:  amdhsa.printf:
target triple = "amdgcn-amd-amdhsa"

@one = private unnamed_addr addrspace(4) constant [7 x i8] c"one %d\00"
@two = private unnamed_addr addrspace(4) constant [7 x i8] c"two %d\00"

declare i32 @printf(ptr addrspace(4), ...)

define hidden ptr addrspace(1) @__printf_alloc(i32 %size) noinline {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %slot = getelementptr i8, ptr addrspace(4) %arguments, i64 72
  %buffer = load ptr addrspace(1), ptr addrspace(4) %slot
  ret ptr addrspace(1) %buffer
}

define internal void @print(i32 %x) noinline {
  %result = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @two, i32 %x)
  ret void
}

define protected amdgpu_kernel void @direct(i32 %x) {
  %result = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @one, i32 %x)
  ret void
}

define protected amdgpu_kernel void @through_callee(i32 %x) {
  call void @print(i32 %x)
  ret void
}

define protected amdgpu_kernel void @silent(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
