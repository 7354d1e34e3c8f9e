; NVPTX kernels keep the shared memory and stack of a callee that lives in another part.
; REQUIRES: cuda
; RUN: %{nvptx-check} %s 3
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [64 x i32] undef
@text.0 = private unnamed_addr addrspace(1) constant [4 x i8] c"abc\00"

define internal i32 @touch(i32 %x) noinline {
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %x
  %old = atomicrmw add ptr addrspace(3) %slot, i32 1 monotonic
  ret i32 %old
}

define ptx_kernel void @first(ptr addrspace(1) %out, i32 %x) {
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %x
  store volatile i32 0, ptr addrspace(3) %slot
  %value = call i32 @touch(i32 %x)
  store ptr addrspace(1) @text.0, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @second(ptr addrspace(1) %out, i32 %x) {
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %x
  store volatile i32 1, ptr addrspace(3) %slot
  %value = call i32 @touch(i32 %x)
  store ptr addrspace(1) @text.0, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @third(ptr addrspace(1) %out) {
  store ptr addrspace(1) @text.0, ptr addrspace(1) %out
  ret void
}
