; `noinline` counts only without -split-esimd, and never for the ESIMD library. A function that stays
; takes and returns its vectors by value.
; RUN: %{lowered} -split-esimd %s | FileCheck %s --check-prefix=SPLIT --implicit-check-not=@twice --implicit-check-not=@_ZN
; RUN: %{lowered} %s | FileCheck %s --check-prefix=WHOLE --implicit-check-not=alloca --implicit-check-not=@_ZN

; SPLIT: define spir_kernel void @k(
; SPLIT: shl <4 x i32> %v,
; SPLIT: call spir_func void @stack_call()
; WHOLE: define spir_kernel void @k(
; WHOLE: [[RESULT:%.+]] = call spir_func <4 x i32> @twice(<4 x i32> %v)
; WHOLE: store <4 x i32> [[RESULT]], ptr addrspace(1) %out
; WHOLE: call spir_func void @stack_call()
; WHOLE: define {{.*}}spir_func <4 x i32> @twice(<4 x i32> %

target triple = "spir64-unknown-unknown"
%simd = type { { <4 x i32> } }
define spir_kernel void @k(<4 x i32> %v, ptr addrspace(1) %out) !sycl_explicit_simd !{} {
  %argument = alloca %simd
  %result = alloca %simd
  store <4 x i32> %v, ptr %argument
  call spir_func void @twice(ptr sret(%simd) %result, ptr %argument)
  %value = load <4 x i32>, ptr %result
  store <4 x i32> %value, ptr addrspace(1) %out
  call spir_func void @_ZN4sycl3_V13ext5intel5esimd1fEv()
  call spir_func void @stack_call()
  ret void
}
define linkonce_odr spir_func void @twice(ptr sret(%simd) %r, ptr %a) noinline {
  %value = load <4 x i32>, ptr %a
  %sum = add <4 x i32> %value, %value
  store <4 x i32> %sum, ptr %r
  ret void
}
define linkonce_odr spir_func void @_ZN4sycl3_V13ext5intel5esimd1fEv() noinline {
  fence seq_cst
  ret void
}
define spir_func void @stack_call() "VCStackCall" {
  fence seq_cst
  ret void
}
