; The graphics compiler rounds sizes up, so only the IR shows the exact layout.
; RUN: %{lowered} %s | FileCheck %s --implicit-check-not=__esimd_

target triple = "spir64-unknown-unknown"

; CHECK:      define spir_kernel void @nested({{.*}}) [[NESTED:#[0-9]+]]
; CHECK-NEXT: store volatile i32 256,
; CHECK-NEXT: store volatile i32 384,
; CHECK-NEXT: store volatile i32 384,
; CHECK-NEXT: ret void
define spir_kernel void @nested(ptr addrspace(1) %out) !sycl_explicit_simd !{} {
  call void @_Z16__esimd_slm_initj(i32 256)
  %a = call i32 @_Z17__esimd_slm_allocj(i32 128)
  store volatile i32 %a, ptr addrspace(1) %out
  %b = call i32 @_Z17__esimd_slm_allocj(i32 64)
  store volatile i32 %b, ptr addrspace(1) %out
  call void @_Z16__esimd_slm_freei(i32 %b)
  %c = call i32 @_Z17__esimd_slm_allocj(i32 512)
  store volatile i32 %c, ptr addrspace(1) %out
  call void @_Z16__esimd_slm_freei(i32 %c)
  call void @_Z16__esimd_slm_freei(i32 %a)
  ret void
}

; CHECK:      define spir_kernel void @caller({{.*}}) [[CALLER:#[0-9]+]]
; CHECK-NEXT: call spir_func void @callee(
; CHECK-NEXT: store volatile i32 10,
define spir_kernel void @caller(ptr addrspace(1) %out) !sycl_explicit_simd !{} {
  call void @_Z16__esimd_slm_initj(i32 10)
  call spir_func void @callee(ptr addrspace(1) %out)
  %a = call i32 @_Z17__esimd_slm_allocj(i32 100)
  store volatile i32 %a, ptr addrspace(1) %out
  call spir_func void @callee(ptr addrspace(1) %out)
  call void @_Z16__esimd_slm_freei(i32 %a)
  ret void
}

; CHECK:      define spir_kernel void @dynamic({{.*}}) [[DYNAMIC:#[0-9]+]]
; CHECK-NEXT: call void @llvm.genx.slm.init(i32 %n)
define spir_kernel void @dynamic(i32 %n) !sycl_explicit_simd !{} {
  call void @_Z16__esimd_slm_initj(i32 %n)
  ret void
}

; It starts above the deeper of its two calls.
; CHECK:      define {{.*}} @callee(
; CHECK-NEXT: store volatile i32 110,
define spir_func void @callee(ptr addrspace(1) %out) noinline {
  %a = call i32 @_Z17__esimd_slm_allocj(i32 7)
  store volatile i32 %a, ptr addrspace(1) %out
  call void @_Z16__esimd_slm_freei(i32 %a)
  ret void
}

; CHECK-DAG: attributes [[NESTED]] = {{.*}} "VCSLMSize"="896"
; CHECK-DAG: attributes [[CALLER]] = {{.*}} "VCSLMSize"="117"
; CHECK-DAG: attributes [[DYNAMIC]] = {{.*}} "VCSLMSize"="0"
declare void @_Z16__esimd_slm_initj(i32)
declare i32 @_Z17__esimd_slm_allocj(i32)
declare void @_Z16__esimd_slm_freei(i32)
