; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: k0 and k1 need 101 VGPRs, for @heavy, which they reach only through a table.
; Peers: AMDGPU splitter is right, by keeping both in one part; the generic one gives k1 41 VGPRs.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@ops = internal addrspace(4) constant [2 x ptr] [ptr @light, ptr @heavy]

define internal i32 @light(i32 %x) #1 {
  %r = mul i32 %x, %x
  ret i32 %r
}

define internal i32 @heavy(i32 %x) #1 {
  call void asm sideeffect "", "~{v100}"()
  %r = add i32 %x, 7
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %i = load i32, ptr addrspace(1) %out
  %p = getelementptr ptr, ptr addrspace(4) @ops, i32 %i
  %f = load ptr, ptr addrspace(4) %p
  %v = call i32 %f(i32 %i)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  %i = load i32, ptr addrspace(1) %out
  %p = getelementptr ptr, ptr addrspace(4) @ops, i32 %i
  %f = load ptr, ptr addrspace(4) %p
  %v = call i32 %f(i32 %i)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @plain(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
