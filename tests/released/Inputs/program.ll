; The module that the released files describe. It must not change.
; Its shared, exported and indirect callees give every optional field of those files a value.
source_filename = "program.hip"
target triple = "amdgcn-amd-amdhsa"

@count = protected addrspace(1) global i32 0
@callback = protected addrspace(1) global ptr @target

define internal void @_Z4leafPi(ptr %p) noinline {
  store volatile i32 1, ptr %p
  ret void
}

define internal void @target(ptr %p) noinline {
  store volatile i32 2, ptr %p
  ret void
}

define protected void @exported(ptr %p) noinline {
  store volatile i32 3, ptr %p
  ret void
}

define protected amdgpu_kernel void @first(ptr %p) {
  call void @_Z4leafPi(ptr %p)
  store volatile i32 4, ptr addrspace(1) @count
  store volatile i32 5, ptr %p
  store volatile i32 6, ptr %p
  ret void
}

define protected amdgpu_kernel void @second(ptr %p) {
  call void @_Z4leafPi(ptr %p)
  call void @exported(ptr %p)
  ret void
}

define protected amdgpu_kernel void @third(ptr %p) {
  call void @exported(ptr %p)
  %callee = load ptr, ptr addrspace(1) @callback
  call void %callee(ptr %p)
  ret void
}
