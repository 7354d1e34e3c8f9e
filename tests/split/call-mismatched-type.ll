; A call whose type is not the callee's still needs the callee's resources.
; RUN: %{split-check} %s
target triple = "amdgcn-amd-amdhsa"

define internal i32 @heavy(i32 %x) noinline norecurse nounwind {
  %buffer = alloca [64 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %buffer, i32 %x
  store volatile i32 %x, ptr addrspace(5) %slot
  call void asm sideeffect "", "~{v40},~{v100}"()
  ret i32 %x
}

define protected amdgpu_kernel void @as_float() {
  %result = call float @heavy(float 1.0)
  ret void
}

define protected amdgpu_kernel void @extra_argument() {
  call void @heavy(i32 1, i32 2)
  ret void
}

define protected amdgpu_kernel void @exact() {
  %result = call i32 @heavy(i32 3)
  ret void
}
