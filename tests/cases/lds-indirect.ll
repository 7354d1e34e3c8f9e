; RUN: %{split-check} %s
; RUN: %{compile-check} %s
; RUN: %{link-check} %s --exact
; Must: k0 and k1 need 256 bytes of LDS: they can call @touch through @slot. LDS is not yet lowered
; here.
; Peers: AMDGPU and generic splitters give them 0, with no error (@slot is defined in another part).
; ld.lld lowers LDS first and is right.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x i32] poison, align 4
@slot = protected addrspace(1) externally_initialized global ptr @touch

define internal i32 @touch(i32 %x) #1 {
  %p = getelementptr i32, ptr addrspace(3) @tile, i32 %x
  %r = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic
  ret i32 %r
}

define protected amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {
  %f = load ptr, ptr addrspace(1) @slot
  %v = call i32 %f(i32 3)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @k1(ptr addrspace(1) %out) #0 {
  %f = load ptr, ptr addrspace(1) @slot
  %v = call i32 %f(i32 3)
  store i32 %v, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @plain(ptr addrspace(1) %out) #0 {
  store i32 1, ptr addrspace(1) %out
  ret void
}

attributes #0 = { nounwind "target-cpu"="gfx90a" }
attributes #1 = { noinline nounwind "target-cpu"="gfx90a" }
