; An image whose function is in the comdat of a kernel that it lacks is still valid and complete.
; RUN: kerf split %s --by kernel -o %t
; RUN: llc -mcpu=gfx90a -filetype=obj %t/part-1.bc -o %t.o
; RUN: ld.lld -shared --no-undefined %t.o -o %t.so
; RUN: llvm-nm --defined-only %t.so | FileCheck %s --implicit-check-not=owner.kd
; CHECK: helper
; CHECK: other.kd
target triple = "amdgcn-amd-amdhsa"

$owner = comdat any

define weak_odr amdgpu_kernel void @owner() comdat {
  call void @helper()
  ret void
}

define linkonce_odr hidden void @helper() noinline comdat($owner) {
  ret void
}

define protected amdgpu_kernel void @other() {
  call void @helper()
  ret void
}
