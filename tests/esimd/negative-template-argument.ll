; Intel's tool reads this -4 as -6.
; RUN: %{lowered} %s | FileCheck %s
; CHECK: @llvm.genx.lsc.prefetch.stateless.v4i1.v4i32({{.*}}, i16 1, i32 -4, i8 3,

target triple = "spir64-unknown-unknown"
define spir_kernel void @k(<4 x i16> %m, <4 x i32> %at) !sycl_explicit_simd !{} {
  call void @_Z30__esimd_lsc_prefetch_statelessIiLh1ELh2ELt1ELin4ELh3ELh1ELh1ELi4EEvv(<4 x i16> %m, <4 x i32> %at)
  ret void
}
declare void @_Z30__esimd_lsc_prefetch_statelessIiLh1ELh2ELt1ELin4ELh3ELh1ELh1ELi4EEvv(<4 x i16>, <4 x i32>)
