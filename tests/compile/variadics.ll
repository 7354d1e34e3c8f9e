; The back end rewrites a variadic function and its calls, here in different units.
; RUN: %{compile-check} %s -O0 -O2

target triple = "amdgcn-amd-amdhsa"

define internal i32 @first(i32 %count, ...) noinline norecurse {
  %list = alloca ptr, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %list to ptr
  call void @llvm.va_start.p0(ptr %flat)
  %cursor = load ptr, ptr %flat
  %value = load i32, ptr %cursor
  call void asm sideeffect "", "~{v60}"()
  call void @llvm.va_end.p0(ptr %flat)
  ret i32 %value
}

define amdgpu_kernel void @kernel(ptr %p) {
  %live = load volatile <16 x i32>, ptr %p
  %value = call i32 (i32, ...) @first(i32 2, i32 7, double 1.0)
  store volatile i32 %value, ptr %p
  store volatile <16 x i32> %live, ptr %p
  ret void
}
