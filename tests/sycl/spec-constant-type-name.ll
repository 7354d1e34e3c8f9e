; An image drops the names of C++ types, but the builtin that makes a composite is named after one.
; RUN: rm -rf %t && mkdir %t && kerf sycl -spec-const=native -S %s -o %t/out.table
; RUN: FileCheck %s < %t/out_0.ll
; CHECK: call spir_func %struct.Outer @_Z29__spirv_SpecConstantCompositestruct.Inner_Rstruct.Outer(

target triple = "spir64"

%struct.Inner = type { i32 }
%struct.Outer = type { %struct.Inner }

@name = private constant [2 x i8] c"c\00"
@default = internal constant { %struct.Outer } zeroinitializer

declare void @_Z40__sycl_getComposite2020SpecConstantValueI5OuterE(ptr sret(%struct.Outer), ptr, ptr, ptr)

define spir_kernel void @kernel(ptr %out) {
  call void @_Z40__sycl_getComposite2020SpecConstantValueI5OuterE(ptr sret(%struct.Outer) %out, ptr @name, ptr @default, ptr null)
  ret void
}
