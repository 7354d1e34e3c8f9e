; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Define @counters and its alias once, together; other parts declare the alias.
; Peers: AMDGPU splitter makes invalid IR (alias of a declaration; ld.lld fails too); split-by-
; category defines @counters in every part.
; Groups: 1
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@counters = protected addrspace(1) global [2 x i32] zeroinitializer
@second = protected alias i32, getelementptr (i32, ptr addrspace(1) @counters, i64 1)

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %v = atomicrmw add ptr addrspace(1) @second, i32 1 monotonic
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  %v = atomicrmw add ptr addrspace(1) @second, i32 2 monotonic
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  %v = atomicrmw add ptr addrspace(1) @second, i32 3 monotonic
  store i32 %v, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
