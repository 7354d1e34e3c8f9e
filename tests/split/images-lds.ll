; An image's kernel has the LDS that it has unsplit, though another kernel takes the callee's address.
; RUN: kerf split %s --by kernel -o %t
; RUN: llc -mcpu=gfx90a %s -o - | FileCheck %s
; RUN: llc -mcpu=gfx90a %t/part-0.bc -o - | FileCheck %s
; CHECK: .amdhsa_kernel calls
; CHECK-NEXT: .amdhsa_group_segment_fixed_size 256
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison

define internal void @touch() {
  store volatile i32 1, ptr addrspace(3) @tile
  ret void
}

define protected amdgpu_kernel void @calls(ptr %function) {
  call void %function()
  ret void
}

define protected amdgpu_kernel void @publishes(ptr addrspace(1) %out) {
  store ptr @touch, ptr addrspace(1) %out
  ret void
}
