; With -preserve-locals a local stays local, under its name, in one part with all its users.
; RUN: %{tools}/llvm-split %s -j3 -preserve-locals -o %t.
; RUN: llvm-nm -j %t.0 | xargs > %t.names
; RUN: llvm-nm -j %t.1 | xargs >> %t.names
; RUN: llvm-nm -j %t.2 | xargs >> %t.names
; RUN: sort %t.names | FileCheck %s --match-full-lines
; RUN: llvm-nm %t.0 %t.1 %t.2 | grep -E ' (d count|t helper)$' | count 2

; CHECK:      alone
; CHECK-NEXT: calls helper table
; CHECK-NEXT: count get set
target triple = "x86_64-unknown-linux-gnu"

@count = internal global i32 0
@table = global ptr @helper

define internal void @helper() {
  ret void
}

define void @calls() {
  call void @helper()
  ret void
}

define i32 @get() {
  %value = load i32, ptr @count
  ret i32 %value
}

define void @set() {
  store i32 1, ptr @count
  ret void
}

define void @alone() {
  ret void
}
