; An image keeps the lines, variables and types of its own kernel only, also where a
; specialization constant is lowered in one copy and replaced in the next.
; RUN: %{images} --show ir -split=kernel -spec-const=native \
; RUN:   -generate-device-image-default-spec-consts %s > %t
; RUN: FileCheck %s < %t --implicit-check-not=DISubprogram --implicit-check-not=DIBasicType

; CHECK: image 0: reads
; CHECK: [[VALUE:%.*]] = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 42), !dbg
; CHECK: #dbg_value(i32 [[VALUE]],
; CHECK: DISubprogram(name: "reads"
; CHECK: DILocation(line: 11
; CHECK: DILocalVariable(name: "value"
; CHECK: DIBasicType(name: "int"
; CHECK: image 1: reads
; CHECK: #dbg_value(i32 42,
; CHECK: DISubprogram(name: "reads"
; CHECK: DILocalVariable(name: "value"
; CHECK: DIBasicType(name: "int"
; CHECK: image 2: other
; CHECK: DISubprogram(name: "other"
; CHECK: DILocalVariable(name: "x"
; CHECK: DIBasicType(name: "float"
; CHECK: DILocation(line: 21

target triple = "spir64-unknown-unknown"
@a.id = private constant [2 x i8] c"a\00"
@a = internal constant { i32 } { i32 42 }
define spir_kernel void @reads(ptr %buffer) !dbg !4 {
  %a = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr @a.id, ptr @a, ptr %buffer), !dbg !6
    #dbg_value(i32 %a, !5, !DIExpression(), !6)
  ret void
}
define spir_kernel void @other(float %x) !dbg !7 {
    #dbg_value(float %x, !8, !DIExpression(), !9)
  ret void
}
declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, retainedTypes: !{!10})
!1 = !DIFile(filename: "a.cpp", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{null})
!4 = distinct !DISubprogram(name: "reads", file: !1, line: 10, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "value", scope: !4, type: !DIBasicType(name: "int", size: 32))
!6 = !DILocation(line: 11, scope: !4)
!7 = distinct !DISubprogram(name: "other", file: !1, line: 20, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DILocalVariable(name: "x", scope: !7, type: !DIBasicType(name: "float", size: 32))
!9 = !DILocation(line: 21, scope: !7)
!10 = !DIBasicType(name: "unused", size: 8)
