; Kernels that call through an exported alias keep their resources, and the alias stays exported.
; RUN: %{split-check} %s
target triple = "amdgcn-amd-amdhsa"

@entry = protected alias void (i32), ptr @heavy

define internal void @heavy(i32 %x) noinline norecurse nounwind {
  %buffer = alloca [64 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %buffer, i32 %x
  store volatile i32 %x, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v40},~{v100}"()
  ret void
}

define protected amdgpu_kernel void @first() {
  call void @entry(i32 1)
  ret void
}

define protected amdgpu_kernel void @second() {
  call void @entry(i32 2)
  ret void
}

define protected amdgpu_kernel void @direct() {
  call void @heavy(i32 3)
  ret void
}
