; Each call gets a copy of the thunk with the target inlined, if the target can be traced.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %{post-link} -lower-esimd -split=kernel -S %s -o a.table 2> warnings
; RUN: opt -passes=verify -S a_0.ll | FileCheck %s --check-prefixes=CALLS,THUNKS
; RUN: FileCheck %s --check-prefix=WARNING < warnings
; WARNING: warning: {{.*}}-split-esimd{{.*}}per-kernel

; RUN: %{post-link} -lower-esimd -split-esimd -symbols -S %s -o b.table
; RUN: opt -passes=verify -S b_0.ll | FileCheck %s --check-prefix=CALLS --implicit-check-not=fmul
; RUN: opt -passes=verify -S b_esimd_0.ll | FileCheck %s --check-prefix=THUNKS --implicit-check-not=spir_kernel
; RUN: count 0 < b_esimd_0.sym

; CALLS-DAG:  call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv_{{[246]}}(ptr @thunk_{{[135]}}, float 1.0
; CALLS-DAG:  call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv_{{[246]}}(ptr @thunk_{{[135]}}, float 2.0
; CALLS-DAG:  call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv_{{[246]}}(ptr @thunk_{{[135]}}, float 3.0
; CALLS-DAG:  call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv(ptr @thunk, ptr %unknown, float 4.0
; THUNKS-DAG: define weak_odr x86_regcallcc <8 x float> @thunk_1(<8 x float> %v) [[THUNK:#[0-9]+]] {{.*}}!sycl_explicit_simd
; THUNKS-DAG: fmul <8 x float> %v, %v
; THUNKS-DAG: attributes [[THUNK]] = {{.*}}"VCFunction" "VCStackCall" "referenced-indirectly"

target triple = "spir64-unknown-unknown"
declare x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv(ptr, ptr, float)
define linkonce_odr x86_regcallcc <8 x float> @target(<8 x float> %v) !sycl_explicit_simd !{} {
  %square = fmul <8 x float> %v, %v
  ret <8 x float> %square
}
define linkonce_odr x86_regcallcc <8 x float> @thunk(ptr %target, <8 x float> %v) {
  %result = call x86_regcallcc <8 x float> %target(<8 x float> %v)
  ret <8 x float> %result
}
define spir_kernel void @k(ptr %unknown) "sycl-module-id"="a.cpp" {
  %slot = alloca ptr
  %a = call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv(ptr @thunk, ptr @target, float 1.0)
  store ptr @target, ptr %slot
  %loaded = load ptr, ptr %slot
  %b = call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv(ptr @thunk, ptr %loaded, float 2.0)
  call spir_func void @forward(ptr @target)
  %c = call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv(ptr @thunk, ptr %unknown, float 4.0)
  ret void
}
define linkonce_odr spir_func void @forward(ptr %target) {
  %a = call x86_regcallcc float @_Z33__regcall3____builtin_invoke_simdv(ptr @thunk, ptr %target, float 3.0)
  ret void
}
