; The back end inlines a function that uses GDS, even if it is noinline.
; RUN: %{compile-check} %s --mcpu gfx900

target triple = "amdgcn-amd-amdhsa"

@counter = internal addrspace(2) global i32 poison

define internal i32 @next() noinline {
  %value = atomicrmw add ptr addrspace(2) @counter, i32 1 monotonic
  ret i32 %value
}

define protected amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %value = call i32 @next()
  store i32 %value, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
