; Named barriers get their numbers from all the kernels that use them.
; RUN: %{compile-check} %s --mcpu gfx1200

target triple = "amdgcn-amd-amdhsa"

@first = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison
@shared = internal addrspace(3) global target("amdgcn.named.barrier", 0) poison

define protected amdgpu_kernel void @both() {
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @first, i32 1)
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @shared, i32 1)
  ret void
}

define protected amdgpu_kernel void @one() {
  call void @llvm.amdgcn.s.barrier.signal.var(ptr addrspace(3) @shared, i32 1)
  ret void
}
