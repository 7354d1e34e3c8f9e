; A debug record or template argument names the part's global if it has one, and never pulls one in.
; RUN: kerf split %s --by kernel -j1 -S -o %t
; RUN: ls %t/*.ll | xargs -n1 llvm-as -disable-output 2>&1 | count 0
; RUN: FileCheck %s --check-prefix=WITHOUT --implicit-check-not=@table < %t/part-0.ll
; RUN: FileCheck %s --check-prefix=WITH < %t/part-1.ll

; WITHOUT: #dbg_value(ptr addrspace(1) poison,
; WITHOUT: #dbg_value(!DIArgList(ptr addrspace(1) poison, i64 %index),
; WITHOUT: !DITemplateValueParameter(name: "Table"

; WITH: #dbg_value(ptr addrspace(1) @table,
; WITH: #dbg_value(!DIArgList(ptr addrspace(1) @table, i64 %index),
; WITH: !DITemplateValueParameter(name: "Table", {{.*}}value: ptr addrspace(1) @table)
target triple = "spir64-unknown-unknown"

@table = internal addrspace(1) constant [2 x i32] [i32 1, i32 2]

define internal spir_func void @helper(i64 %index) !dbg !3 {
    #dbg_value(ptr addrspace(1) @table, !6, !DIExpression(), !7)
    #dbg_value(!DIArgList(ptr addrspace(1) @table, i64 %index), !6,
               !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !7)
  ret void, !dbg !7
}

define spir_kernel void @without() {
  call spir_func void @helper(i64 0)
  ret void
}

define spir_kernel void @with() {
  call spir_func void @helper(i64 1)
  %value = load volatile i32, ptr addrspace(1) @table
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "table.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "helper", file: !1, type: !DISubroutineType(types: !{null}),
                            spFlags: DISPFlagDefinition, unit: !0, templateParams: !{!4})
!4 = !DITemplateValueParameter(name: "Table", type: !5, value: ptr addrspace(1) @table)
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!6 = !DILocalVariable(name: "entry", scope: !3, type: !5)
!7 = !DILocation(line: 1, scope: !3)
