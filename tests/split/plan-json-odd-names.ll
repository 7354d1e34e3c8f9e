; plan.json is JSON whatever bytes the names have.
; RUN: kerf split %s --by kernel -o %t
; RUN: %{python} -m json.tool %t/plan.json | FileCheck %s
; CHECK: "category": "quote\"back\\slash\n"
; CHECK: "category": "latin\ufffd"
target triple = "spir64-unknown-unknown"

define spir_kernel void @"quote\22back\5Cslash\0A"() {
  ret void
}

define spir_kernel void @"latin\E9"() {
  ret void
}
