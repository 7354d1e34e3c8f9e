; Kernels that enter one call cycle at different functions each get all of it.
; RUN: %{split-check} %s
; Parts: 3
target triple = "amdgcn-amd-amdhsa"

define internal void @ping(i32 %x) noinline nounwind {
  call void @pong(i32 %x)
  call void asm sideeffect "", "~{v70}"()
  ret void
}

define protected void @pong(i32 %x) noinline nounwind {
  %buffer = alloca [32 x i32], addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %buffer, i32 %x
  store volatile i32 %x, ptr addrspace(5) %slot
  call void @ping(i32 %x)
  call void asm sideeffect "", "~{v90}"()
  ret void
}

define protected amdgpu_kernel void @at_ping() {
  call void @ping(i32 1)
  ret void
}

define protected amdgpu_kernel void @at_pong() {
  call void @pong(i32 2)
  ret void
}

define protected amdgpu_kernel void @at_both() {
  call void @pong(i32 3)
  call void @ping(i32 4)
  ret void
}
