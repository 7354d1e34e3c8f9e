; Under ASan a kernel writes the offsets of its dynamic LDS to a variable that the back end adds,
; and its callees read them there. That variable must exist once.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2
; RUN: kerf compile %s --mcpu gfx90a -o %t && llvm-nm %t | grep 'sw.lds.a.md' | count 1

target triple = "amdgcn-amd-amdhsa"

@front = external addrspace(3) global [0 x i32], align 4
@back = external addrspace(3) global [0 x i32], align 8

define internal void @fill(i32 %n) noinline sanitize_address {
  store i32 %n, ptr addrspace(3) @back
  ret void
}

define protected amdgpu_kernel void @a(i32 %n) sanitize_address {
  store i32 %n, ptr addrspace(3) @front
  call void @fill(i32 %n)
  ret void
}

define protected amdgpu_kernel void @b(i32 %n) sanitize_address {
  store i32 %n, ptr addrspace(3) @front
  call void @fill(i32 %n)
  ret void
}

define protected i64 @__asan_malloc_impl(i64, i64) noinline {
  ret i64 %0
}

define protected void @__asan_free_impl(i64, i64) noinline {
  ret void
}

define protected void @__asan_poison_region(i64, i64) noinline {
  ret void
}

define protected void @__asan_report_store4(i64) noinline {
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nosanitize_address", i32 1}
