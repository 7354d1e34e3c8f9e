; @run gets the LDS of @method only in a module that takes the address of @method. Here only a table
; does, which only @setup uses. @aligned has an attribute that a group spells in a way of its own.
; Floor: run 32
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [256 x i32] poison, align 4
@table = internal addrspace(1) constant [1 x ptr] [ptr @method]

define internal void @method(i32 %n) noinline {
  %cell = getelementptr i32, ptr addrspace(3) @tile, i32 %n
  store volatile i32 %n, ptr addrspace(3) %cell
  ret void
}

define internal void @aligned(ptr addrspace(1) %out) noinline alignstack(64) {
  store volatile i32 7, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @setup(ptr addrspace(1) %out) {
  store volatile ptr addrspace(1) @table, ptr addrspace(1) %out
  call void @aligned(ptr addrspace(1) %out)
  ret void
}

define protected amdgpu_kernel void @run(ptr addrspace(1) %out, i32 %n) {
  %callee = load ptr, ptr addrspace(1) %out
  call void %callee(i32 %n)
  call void @aligned(ptr addrspace(1) %out)
  ret void
}

define protected amdgpu_kernel void @direct(i32 %n) {
  call void @method(i32 %n)
  ret void
}

define protected amdgpu_kernel void @apart(ptr addrspace(1) %out) {
  call void @aligned(ptr addrspace(1) %out)
  ret void
}
