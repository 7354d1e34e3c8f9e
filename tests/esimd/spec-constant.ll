; Specialization constants are lowered after the ESIMD code is, here as the size for slm_init.
; RUN: %{images} --show specialization,code -lower-esimd -split-esimd -spec-const=native %s | FileCheck %s
; CHECK:      size = [0, 0, 4]
; CHECK:      [[SIZE:%.+]] = call {{.*}}i32 @_Z20__spirv_SpecConstantii(i32 0, i32 64)
; CHECK-NEXT: call void @llvm.genx.slm.init(i32 [[SIZE]])

target triple = "spir64-unknown-unknown"
@size.id = private addrspace(1) constant [5 x i8] c"size\00"
@size = internal addrspace(1) constant { i32 } { i32 64 }
declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiET_PKcPKvS4_(ptr addrspace(4), ptr addrspace(4), ptr addrspace(4))
define spir_kernel void @k() !sycl_explicit_simd !{} {
  %id = addrspacecast ptr addrspace(1) @size.id to ptr addrspace(4)
  %default = addrspacecast ptr addrspace(1) @size to ptr addrspace(4)
  %n = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiET_PKcPKvS4_(ptr addrspace(4) %id, ptr addrspace(4) %default, ptr addrspace(4) null)
  call void @_Z16__esimd_slm_initj(i32 %n)
  ret void
}
declare void @_Z16__esimd_slm_initj(i32)
