; Pre-ISel intrinsic lowering asks for the sizes of variables, and runs before the back end inlines.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: %{link-check} %s --exact

target triple = "amdgcn-amd-amdhsa"

@array = protected addrspace(1) global [10 x i32] zeroinitializer

define internal i1 @known(i32 %x) alwaysinline {
  %answer = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %answer
}

define protected amdgpu_kernel void @measures(ptr addrspace(1) %out) {
  %size = call i64 @llvm.objectsize.i64.p1(ptr addrspace(1) @array, i1 false, i1 true, i1 false)
  store i64 %size, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @asks(ptr addrspace(1) %out) {
  %answer = call i1 @known(i32 3)
  store i1 %answer, ptr addrspace(1) %out
  ret void
}
