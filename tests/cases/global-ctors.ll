; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Keep llvm.global_ctors in one part with @init: the generated kernel amdgcn.device.init needs
; 101 VGPRs.
; Peers: AMDGPU (also through ld.lld) and generic splitters give it 32; split-by-category duplicates
; @state.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@state = internal addrspace(1) global i32 0
@llvm.global_ctors = appending addrspace(1) global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @init, ptr null }]

define internal void @init() #1 {
  call void asm sideeffect "", "~{v100}"()
  store volatile i32 42, ptr addrspace(1) @state
  ret void
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  store volatile i32 0, ptr addrspace(1) %out
  store volatile i32 1, ptr addrspace(1) %out
  store volatile i32 2, ptr addrspace(1) %out
  %v = load i32, ptr addrspace(1) @state
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  store i32 2, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k3(ptr addrspace(1) %out) #0 {
  store i32 3, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
