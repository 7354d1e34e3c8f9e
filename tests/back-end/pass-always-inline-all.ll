; With -amdgpu-function-calls=false the back end inlines what it can. It would inline a stand-in
; too, so each kernel is compiled with what is left of its callees.
; RUN: env KERF_BUCKET_SIZE=1 kerf compile %s --mcpu gfx90a -mllvm -amdgpu-function-calls=false \
; RUN:   --no-cache -o %t --stats - | FileCheck %s --implicit-check-not=fallback --implicit-check-not=square
; RUN: llc %s -mcpu=gfx90a -amdgpu-function-calls=false -relocation-model=pic -filetype=obj -o %t.o
; RUN: ld.lld -shared %t.o -o %t.llc
; RUN: llvm-objcopy -O binary -j .text %t %t.text && llvm-objcopy -O binary -j .text %t.llc %t.want
; RUN: cmp %t.text %t.want
; CHECK: "misses": 2,

target triple = "amdgcn-amd-amdhsa"

define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define internal i32 @kept(i32 %x) noinline {
  %y = call i32 @square(i32 %x)
  ret i32 %y
}

define protected amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %x) {
  %y = call i32 @square(i32 %x)
  %z = call i32 @kept(i32 %y)
  store i32 %z, ptr addrspace(1) %out
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
