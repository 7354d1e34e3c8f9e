; A local thread-local variable, and an alias of one, are the same storage from every part.
; REQUIRES: x86_64-host
; RUN: %{split-check} %s
; Parts: 4
target triple = "x86_64-unknown-linux-gnu"

@slot = internal thread_local(localexec) global i32 40
@other_name = thread_local alias i32, ptr @slot

define void @add_directly() noinline {
  %address = call ptr @llvm.threadlocal.address(ptr @slot)
  %old = atomicrmw add ptr %address, i32 1 monotonic
  ret void
}

define void @add_through_alias() noinline {
  %address = call ptr @llvm.threadlocal.address(ptr @other_name)
  %old = atomicrmw add ptr %address, i32 1 monotonic
  ret void
}

define i32 @read() noinline {
  %address = call ptr @llvm.threadlocal.address(ptr @slot)
  %value = load i32, ptr %address
  ret i32 %value
}

define i32 @main() {
  call void @add_directly()
  call void @add_through_alias()
  %value = call i32 @read()
  %status = sub i32 %value, 42
  ret i32 %status
}
