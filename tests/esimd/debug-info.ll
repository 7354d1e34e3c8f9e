; Locations survive lowering, a change of signature, and linking back.
; RUN: %{lowered} -lower-esimd-force-stateless-mem=false %s 2>&1 | FileCheck %s --implicit-check-not=invalid
; RUN: %{lowered} -split-esimd %s 2>&1 | FileCheck %s --implicit-check-not=invalid
; CHECK:     define spir_kernel void @k({{.*}} !dbg [[SCOPE:![0-9]+]]
; CHECK:     call void @llvm.genx.barrier(), !dbg [[PLACE:![0-9]+]]
; CHECK-DAG: [[SCOPE]] = distinct !DISubprogram(name: "k"
; CHECK-DAG: [[PLACE]] = !DILocation(line: 7, scope: [[SCOPE]])

target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %accessor) !dbg !3 !kernel_arg_accessor_ptr !{i1 true} !sycl_explicit_simd !{} {
  call void @_Z15__esimd_barrierv(), !dbg !DILocation(line: 7, scope: !3)
  ret void
}
define spir_kernel void @plain() !dbg !4 {
  ret void, !dbg !DILocation(line: 9, scope: !4)
}
declare void @_Z15__esimd_barrierv()

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.cpp", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "plain", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{null})
