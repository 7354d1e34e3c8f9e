; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: LDS sizes must stay: k0 256, k1 320, k2 256, k3 0 bytes.
; Peers: AMDGPU splitter is right; the generic one links without error but gives k0 0 and k1 64.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison, align 4
@own = internal addrspace(3) global [16 x i32] poison, align 4

define internal i32 @touch(i32 %x) #1 {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %x
  %r = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @touch(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  store volatile i32 1, ptr addrspace(3) @own
  %v = call i32 @touch(i32 1)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  %a = load i32, ptr addrspace(1) %out
  %v = call i32 @touch(i32 %a)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k3(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
