; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: @bump and @read must see the same @count after linking.
; Peers: split-by-category gives each part its own copy, which links without error. The other
; splitters are right.
; Groups: 1
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@count = internal addrspace(1) global i32 0

define protected amdgpu_kernel void @bump(ptr addrspace(1) %out) #0 {
  %v = atomicrmw add ptr addrspace(1) @count, i32 1 monotonic
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @read(ptr addrspace(1) %out) #0 {
  %v = load volatile i32, ptr addrspace(1) @count
  store i32 %v, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
