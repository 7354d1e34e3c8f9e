; ptxas holds a local callee to the registers that its kernel's launch bounds allow, but only if it
; sees both. Otherwise nvlink refuses the parts.
; REQUIRES: cuda
; RUN: %{nvptx-check} %s compile
; RUN: %{nvptx-check} %s 3
; RUN: kerf compile %s --mcpu sm_80 --optimize groups --no-cache -o %t

target triple = "nvptx64-nvidia-cuda"

define internal void @heavy(ptr %p) noinline {
  %all = load volatile <128 x i32>, ptr %p
  store volatile <128 x i32> %all, ptr %p
  ret void
}

define internal void @between(ptr %p) noinline {
  call void @heavy(ptr %p)
  store volatile i32 1, ptr %p
  ret void
}

define ptx_kernel void @by_threads(ptr %p) "nvvm.maxntid"="1024" {
  call void @between(ptr %p)
  ret void
}

define ptx_kernel void @by_registers(ptr %p) "nvvm.maxnreg"="64" {
  call void @heavy(ptr %p)
  ret void
}

define ptx_kernel void @other(ptr %p) {
  store i32 1, ptr %p
  ret void
}
