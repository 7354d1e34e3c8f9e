; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: All kernels must share one @0; unnamed values that cross parts need names.
; Peers: AMDGPU splitter is right; the generic one separates kernels from their callee.
; Groups: 1
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@0 = private addrspace(1) global i32 5
@1 = private addrspace(4) constant i32 6

define private i32 @2(i32 %x) #1 {
  %a = load i32, ptr addrspace(4) @1
  %r = atomicrmw add ptr addrspace(1) @0, i32 %a monotonic
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @2(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @2(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @2(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
