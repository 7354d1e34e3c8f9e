; A function that recovers the frame slots of another must be in the same module.
; REQUIRES: x86_64-host
; RUN: %{split-check} %s
; Parts: 1
target triple = "x86_64-unknown-linux-gnu"

define i32 @child(ptr %frame) noinline {
  %slot = call ptr @llvm.localrecover(ptr @main, ptr %frame, i32 0)
  %value = load i32, ptr %slot
  ret i32 %value
}

define i32 @main() "frame-pointer"="all" {
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  store volatile i32 0, ptr %slot
  %frame = call ptr @llvm.localaddress()
  %value = call i32 @child(ptr %frame)
  ret i32 %value
}
