; A private global becomes a bare vector, and only a volatile one is accessed by intrinsics.
; RUN: %{lowered} -split-esimd %s | FileCheck %s

; Intel's tool drops the initializer.
; CHECK-DAG: @private = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>, align 16 [[PRIVATE:#[0-9]+]]
; CHECK-DAG: @pinned = global <4 x i32> zeroinitializer, align 16 [[PINNED:#[0-9]+]]
; CHECK:     [[OLD:%.+]] = call <4 x i32> @llvm.genx.vload.v4i32.p0(ptr {{(nonnull )?}}@pinned)
; CHECK:     [[OTHER:%.+]] = load <4 x i32>, ptr {{.*}}@private
; CHECK:     store <4 x i32> [[OLD]], ptr {{.*}}@private
; CHECK:     call void @llvm.genx.vstore.v4i32.p0(<4 x i32> [[OTHER]], ptr {{(nonnull )?}}@pinned)
; CHECK-DAG: attributes [[PRIVATE]] = { "VCGlobalVariable" }
; CHECK-DAG: attributes [[PINNED]] = { "VCByteOffset"="192" "VCGlobalVariable" "VCVolatile" "genx_byte_offset"="192" "genx_volatile" }

target triple = "spir64-unknown-unknown"
%simd = type { { <4 x i32> } }
@private = global %simd { { <4 x i32> } { <4 x i32> <i32 1, i32 2, i32 3, i32 4> } }, align 16
@pinned = global %simd zeroinitializer, align 16 #0
define spir_kernel void @k() !sycl_explicit_simd !{} {
  %pinned = addrspacecast ptr @pinned to ptr addrspace(4)
  %private = addrspacecast ptr @private to ptr addrspace(4)
  %a = call <4 x i32> @_Z13__esimd_vloadIiLi4EEvv(ptr addrspace(4) %pinned)
  %b = call <4 x i32> @_Z13__esimd_vloadIiLi4EEvv(ptr addrspace(4) %private)
  call void @_Z14__esimd_vstoreIiLi4EEvv(ptr addrspace(4) %private, <4 x i32> %a)
  call void @_Z14__esimd_vstoreIiLi4EEvv(ptr addrspace(4) %pinned, <4 x i32> %b)
  ret void
}
attributes #0 = { "genx_byte_offset"="192" "genx_volatile" }
declare <4 x i32> @_Z13__esimd_vloadIiLi4EEvv(ptr addrspace(4))
declare void @_Z14__esimd_vstoreIiLi4EEvv(ptr addrspace(4), <4 x i32>)
