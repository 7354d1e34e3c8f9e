; Invalid debug info is dropped with one warning, as LLVM's tools drop it, from text or bitcode.
; RUN: kerf split %s --by kernel -S -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: not grep '!dbg' %t/part-0.ll %t/part-1.ll
; RUN: llvm-as -disable-verify %s -o %t.bc
; RUN: kerf split %t.bc --by kernel -j2 -S -o %t 2>&1 | FileCheck %s --implicit-check-not=warning
; RUN: not grep '!dbg' %t/part-0.ll %t/part-1.ll
; Whichever threads the two functions fall to.
; RUN: bash -c 'for n in {1..40}; do kerf split %t.bc --by kernel -j8 -o %t; done' 2>&1 \
; RUN:   | grep warning | count 40
; CHECK: warning: {{.*}}debug-info-invalid.ll{{.*}}debug info
; CHECK: 2 images
target triple = "spir64-unknown-unknown"

; Two functions may not share a subprogram, though each is valid alone.
define spir_kernel void @first() !dbg !3 {
  ret void
}

define spir_kernel void @second() !dbg !3 {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "twice.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "first", file: !1, type: !DISubroutineType(types: !{null}),
                            spFlags: DISPFlagDefinition, unit: !0)
