; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: Every part that uses the PAUSE macro needs the module assembly that defines it.
; Peers: AMDGPU splitter is right; the generic one keeps the assembly in part 0 only, so llc fails
; on the rest.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

module asm ".macro PAUSE"
module asm "s_nop 3"
module asm ".endm"

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  call void asm sideeffect "PAUSE", ""()
  store i32 0, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  call void asm sideeffect "PAUSE", ""()
  store i32 1, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k2(ptr addrspace(1) %out) #0 {
  call void asm sideeffect "PAUSE", ""()
  store i32 2, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k3(ptr addrspace(1) %out) #0 {
  call void asm sideeffect "PAUSE", ""()
  store i32 3, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
