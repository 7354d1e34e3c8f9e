; An image runs the constructors of its own variables, in their order, and no other variable's.
; RUN: kerf split %s --by kernel -S -o %t
; RUN: FileCheck %s --check-prefix=USER < %t/part-0.ll
; RUN: not grep -E 'global_ctors|state' %t/part-1.ll
; RUN: llc -mcpu=gfx90a -filetype=obj %t/part-0.ll -o %t.o
; RUN: ld.lld -shared --no-undefined %t.o -o %t.so
; USER: @llvm.global_ctors = {{.*}}@early{{.*}}@late
target triple = "amdgcn-amd-amdhsa"

@state = internal addrspace(1) global i32 0
@llvm.global_ctors = appending addrspace(1) global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @early, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr null }]

define internal void @late() {
  store i32 2, ptr addrspace(1) @state
  ret void
}

define internal void @early() {
  store i32 1, ptr addrspace(1) @state
  ret void
}

define protected amdgpu_kernel void @user() {
  %value = load volatile i32, ptr addrspace(1) @state
  ret void
}

define protected amdgpu_kernel void @bystander() {
  ret void
}
