; LDS that is only written is dropped, which the optimizer knows only while it sees every use. A
; split that makes @unread external keeps its 16 KB in both kernels.
; RUN: %{link-check} %s --exact | FileCheck %s --check-prefix=GROUPS
; GROUPS: stand-ins: {{[23]}} groups, 3 kernels
; RUN: rm -rf %t && mkdir %t && %{optimize} %s -o %t/out
; RUN: llvm-readelf --notes %t/out | FileCheck %s --implicit-check-not=group_segment_fixed_size
; CHECK-COUNT-2: .group_segment_fixed_size: 0
; CHECK: .group_segment_fixed_size: 256
target triple = "amdgcn-amd-amdhsa"

@unread = internal addrspace(3) global [4096 x i32] poison
@tile = internal addrspace(3) global [64 x i32] poison

define protected amdgpu_kernel void @a(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @unread, i32 %i
  store i32 1, ptr addrspace(3) %p
  ret void
}

define protected amdgpu_kernel void @b(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @unread, i32 %i
  store i32 2, ptr addrspace(3) %p
  ret void
}

define protected amdgpu_kernel void @c(i32 %i) {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store volatile i32 3, ptr addrspace(3) %p
  ret void
}
