; Two kernels share a callee. A third calls through a table, and a fourth needs nothing.
target triple = "amdgcn-amd-amdhsa"

@counter = internal addrspace(1) global i32 0
@table = internal addrspace(1) global [1 x ptr] [ptr @target]

define internal void @_Z4leafi(i32 %x) noinline {
  store volatile i32 %x, ptr addrspace(1) @counter
  ret void
}
define internal void @_Z4leaff(float %x) noinline {
  store volatile float %x, ptr addrspace(1) null
  ret void
}
define internal void @middle() noinline {
  call void @_Z4leafi(i32 1000)
  ret void
}
define internal void @target() noinline {
  store volatile i32 3000, ptr addrspace(1) null
  ret void
}
define protected amdgpu_kernel void @first() {
  call void @middle()
  ret void
}
define protected amdgpu_kernel void @second() {
  call void @_Z4leafi(i32 2000)
  ret void
}
define protected amdgpu_kernel void @indirect() {
  %f = load ptr, ptr addrspace(1) @table
  call void %f()
  ret void
}
define protected amdgpu_kernel void @alone() {
  ret void
}
