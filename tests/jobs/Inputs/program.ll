target triple = "amdgcn-amd-amdhsa"

define internal void @helper0(ptr %p) noinline {
  store volatile i32 1000, ptr %p
  ret void
}
define internal void @helper1(ptr %p) noinline {
  store volatile i32 1001, ptr %p
  ret void
}
define internal void @helper2(ptr %p) noinline {
  store volatile i32 1002, ptr %p
  ret void
}
define internal void @helper3(ptr %p) noinline {
  store volatile i32 1003, ptr %p
  ret void
}
define protected amdgpu_kernel void @kernel0(ptr %p) {
  call void @helper0(ptr %p)
  ret void
}
define protected amdgpu_kernel void @kernel1(ptr %p) {
  call void @helper1(ptr %p)
  ret void
}
define protected amdgpu_kernel void @kernel2(ptr %p) {
  call void @helper2(ptr %p)
  ret void
}
define protected amdgpu_kernel void @kernel3(ptr %p) {
  call void @helper3(ptr %p)
  ret void
}
