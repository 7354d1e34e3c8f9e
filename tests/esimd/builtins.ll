; The graphics compiler ignores overload suffixes, so only the IR shows them.
; RUN: %{lowered} -split-esimd %s | FileCheck %s --implicit-check-not=__esimd_
; RUN: %{post-link} -lower-esimd -ir-output-only -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll

target triple = "spir64-unknown-unknown"
define spir_kernel void @k(<4 x i32> %v, <4 x i16> %m, <4 x i64> %at, <4 x float> %f, ptr addrspace(4) %p, ptr addrspace(4) %q, i32 %n) !sycl_explicit_simd !{} {
; CHECK: call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 0)
  %read = call <2 x i32> @_Z16__esimd_rdregionIiLi4ELi2ELi0ELi2ELi1ELi0EEvv(<4 x i32> %v, i16 4)
  store volatile <2 x i32> %read, ptr addrspace(4) %p
; CHECK: [[MASK:%.+]] = icmp ne <4 x i16> %m, zeroinitializer
; CHECK: call <4 x float> @llvm.genx.wrregionf.v4f32.v4f32.i16.v4i1(<4 x float> %f, <4 x float> %f, i32 0, i32 4, i32 1, i16 0, i32 0, <4 x i1> [[MASK]])
  %written = call <4 x float> @_Z16__esimd_wrregionIfLi4ELi4ELi0ELi4ELi1ELi0EEvv(<4 x float> %f, <4 x float> %f, i16 0, <4 x i16> %m)
  store volatile <4 x float> %written, ptr addrspace(4) %p
; CHECK: [[ANY:%.+]] = call i1 @llvm.genx.any.v4i1(<4 x i1> [[MASK]])
; CHECK: zext i1 [[ANY]] to i16
  %any = call i16 @_Z11__esimd_anyItLi4EEvv(<4 x i16> %m)
  store volatile i16 %any, ptr addrspace(4) %p
; CHECK: call <4 x i32> @llvm.genx.svm.atomic.xor.v4i32.v4i1.v4i64(<4 x i1> [[MASK]], <4 x i64> %at, <4 x i32> %v, <4 x i32> undef)
  %old = call <4 x i32> @_Z19__esimd_svm_atomic1IL2op10EiLi4EEvv(<4 x i64> %at, <4 x i32> %v, <4 x i16> %m)
; CHECK: call void @llvm.genx.lsc.store.slm.v4i1.v4i32.v4i32(<4 x i1> [[MASK]], i8 4, i8 1, i8 2, i16 1, i32 0, i8 3, i8 1, i8 1, i8 0, <4 x i32> %v, <4 x i32> %v, i32 0)
  call void @_Z21__esimd_lsc_store_slmIiL4hint1ELS0_2ELt1ELi0EL4size3EL5width1EL5order1ELi4EEvv(<4 x i16> %m, <4 x i32> %v, <4 x i32> %v)
; CHECK: call void @llvm.genx.fence(i8 3)
  call void @_Z13__esimd_fenceh(i8 3)

; CHECK: load <4 x i32>, ptr addrspace(4) %{{.+}}, align 64
  %block = call <4 x i32> @_Z20__esimd_svm_block_ldIiLi4ELm64EEvv(ptr addrspace(4) %p)
; CHECK: [[LOCAL:%.+]] = inttoptr {{.*}} to ptr addrspace(3)
; CHECK: store <4 x i32> {{.*}}, ptr addrspace(3) [[LOCAL]], align 32
  call void @_Z20__esimd_slm_block_stIiLi4ELm32EEvv(i32 %n, <4 x i32> %block)
; CHECK: call <4 x i32> @llvm.masked.gather.v4i32.v4p4({{.*}} 4{{.*}}, <4 x i1> [[MASK]], <4 x i32> %v)
  %gathered = call <4 x i32> @_Z17__esimd_gather_ldIiLi4ELm4EEvv(<4 x i64> %at, <4 x i16> %m, <4 x i32> %v)
; CHECK: call void @llvm.masked.scatter.v4i32.v4p3(
  call void @_Z22__esimd_slm_scatter_stIiLi4ELm4EEvv(<4 x i32> %gathered, <4 x i32> %v, <4 x i16> %m)
; CHECK: [[BITS:%.+]] = bitcast <4 x i1> [[MASK]] to i4
; CHECK: zext i4 [[BITS]] to i32
  %packed = call i32 @_Z17__esimd_pack_maskILi4EEvv(<4 x i16> %m)
  store volatile i32 %packed, ptr addrspace(4) %p
; CHECK: [[LANES:%.+]] = bitcast i4 {{.*}} to <4 x i1>
; CHECK: zext <4 x i1> [[LANES]] to <4 x i16>
  %unpacked = call <4 x i16> @_Z19__esimd_unpack_maskILi4EEvv(i32 %n)
  store volatile <4 x i16> %unpacked, ptr addrspace(4) %p
; CHECK: call <4 x float> @llvm.fma.v4f32(<4 x float> %f, <4 x float> %f, <4 x float> %f)
  %fused = call <4 x float> @_Z13__esimd_fmaddIfLi4EEvv(<4 x float> %f, <4 x float> %f, <4 x float> %f)

; CHECK-NEXT: fmul <4 x float>
; CHECK-NEXT: fadd <4 x float>
  %sum = call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %fused, <4 x float> %f, <4 x float> %f)
; CHECK-NEXT: fptosi <4 x float> {{.*}} to <4 x i32>
; CHECK-NEXT: trunc <4 x i32> {{.*}} to <4 x i16>
  %narrow = fptosi <4 x float> %sum to <4 x i16>
  store volatile <4 x i16> %narrow, ptr addrspace(4) %p
; CHECK: store volatile i32 1,
  %size = load i32, ptr addrspace(1) @__spirv_BuiltInSubgroupSize
  store volatile i32 %size, ptr addrspace(4) %p
; CHECK: [[WIDE:%.+]] = load float,
; CHECK: call {{.*}}i16 @__spirv_ConvertFToBF16INTEL(float [[WIDE]])
  %short = call spir_func i16 @__devicelib_ConvertFToBF16INTEL(ptr addrspace(4) %q)
  store volatile i16 %short, ptr addrspace(4) %p
  ret void
}

@__spirv_BuiltInSubgroupSize = external addrspace(1) constant i32
; CHECK: declare dso_local spir_func i16 @__spirv_ConvertFToBF16INTEL(float)
declare spir_func i16 @__devicelib_ConvertFToBF16INTEL(ptr addrspace(4))
declare <2 x i32> @_Z16__esimd_rdregionIiLi4ELi2ELi0ELi2ELi1ELi0EEvv(<4 x i32>, i16)
declare <4 x float> @_Z16__esimd_wrregionIfLi4ELi4ELi0ELi4ELi1ELi0EEvv(<4 x float>, <4 x float>, i16, <4 x i16>)
declare i16 @_Z11__esimd_anyItLi4EEvv(<4 x i16>)
declare <4 x i32> @_Z19__esimd_svm_atomic1IL2op10EiLi4EEvv(<4 x i64>, <4 x i32>, <4 x i16>)
declare void @_Z21__esimd_lsc_store_slmIiL4hint1ELS0_2ELt1ELi0EL4size3EL5width1EL5order1ELi4EEvv(<4 x i16>, <4 x i32>, <4 x i32>)
declare void @_Z13__esimd_fenceh(i8)
declare <4 x i32> @_Z20__esimd_svm_block_ldIiLi4ELm64EEvv(ptr addrspace(4))
declare void @_Z20__esimd_slm_block_stIiLi4ELm32EEvv(i32, <4 x i32>)
declare <4 x i32> @_Z17__esimd_gather_ldIiLi4ELm4EEvv(<4 x i64>, <4 x i16>, <4 x i32>)
declare void @_Z22__esimd_slm_scatter_stIiLi4ELm4EEvv(<4 x i32>, <4 x i32>, <4 x i16>)
declare i32 @_Z17__esimd_pack_maskILi4EEvv(<4 x i16>)
declare <4 x i16> @_Z19__esimd_unpack_maskILi4EEvv(i32)
declare <4 x float> @_Z13__esimd_fmaddIfLi4EEvv(<4 x float>, <4 x float>, <4 x float>)
