; Under ASan the back end adds calls to a kernel with LDS, and rewrites the callees that are handed
; a pointer to it.
; RUN: %{split-check} %s
; RUN: %{compile-check} %s -O0 -O2

target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [8 x i32] poison

define internal void @fill(ptr addrspace(3) %p) noinline sanitize_address {
  store i32 1, ptr addrspace(3) %p
  ret void
}

define protected amdgpu_kernel void @kernel() sanitize_address {
  call void @fill(ptr addrspace(3) @tile)
  ret void
}

define protected amdgpu_kernel void @other(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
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
