; A kernel that calls ESIMD code is an ESIMD kernel. The two kinds get an image each.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: %{post-link} -split-esimd -lower-esimd -properties -symbols -S %s -o a.table
; RUN: FileCheck %s --check-prefix=TABLE < a.table
; RUN: cat a_esimd_0.sym a_esimd_0.prop a_esimd_0.ll | FileCheck %s --check-prefix=SIMD --implicit-check-not=plain
; RUN: cat a_0.sym a_0.prop a_0.ll | FileCheck %s --check-prefix=PLAIN \
; RUN:   --implicit-check-not=isEsimdImage --implicit-check-not=wrapper --implicit-check-not=VCFunction
; RUN: opt -passes=verify -disable-output a_esimd_0.ll
; RUN: opt -passes=verify -disable-output a_0.ll

; TABLE:      [Code|Properties|Symbols]
; TABLE-NEXT: a_esimd_0.ll|a_esimd_0.prop|a_esimd_0.sym
; TABLE-NEXT: a_0.ll|a_0.prop|a_0.sym
; SIMD: wrapper
; SIMD: isEsimdImage=1|1
; SIMD: define spir_kernel void @wrapper({{.*}} !sycl_explicit_simd
; SIMD: call void @llvm.genx.barrier()
; SIMD: !sycl-esimd-split-status = !{![[KIND:[0-9]+]]}
; SIMD: ![[KIND]] = !{i8 1}
; PLAIN: plain
; PLAIN: define {{.*}} @shared(
; PLAIN: !sycl-esimd-split-status = !{![[KIND:[0-9]+]]}
; PLAIN: ![[KIND]] = !{i8 0}

; Without -lower-esimd they are only separated.
; RUN: %{post-link} -split-esimd -properties -S %s -o b.table
; RUN: cat b_esimd_0.prop b_esimd_0.ll | FileCheck %s --check-prefix=KEPT --implicit-check-not=genx
; KEPT: isEsimdImage=1|1
; KEPT: call spir_func void @_Z15__esimd_barrierv()

; Without -split-esimd they are linked back, and each keeps its copy of a function.
; RUN: %{post-link} -lower-esimd -properties -symbols -S %s -o c.table
; RUN: cat c_0.sym c_0.prop c_0.ll | FileCheck %s --check-prefix=BACK --implicit-check-not=isEsimdImage
; RUN: opt -passes=verify -disable-output c_0.ll
; BACK:      wrapper
; BACK-NEXT: plain
; BACK-DAG:  call spir_func void @shared.esimd()
; BACK-DAG:  call spir_func void @shared()
; BACK:      !sycl-esimd-split-status = !{![[KIND:[0-9]+]]}
; BACK:      ![[KIND]] = !{i8 2}

; Intel's tool would give each half a variable of its own.
; RUN: FileCheck %s --check-prefix=ONE --implicit-check-not=@counter. --implicit-check-not=@hidden. < c_0.ll
; ONE-DAG: @counter = addrspace(1) global i32 5
; ONE-DAG: @hidden = internal addrspace(1) global i32 6

; RUN: not %{post-link} -lower-esimd -ir-output-only %s -o d.bc 2>&1 | FileCheck %s --check-prefix=MIXED
; RUN: not %{post-link} -split-esimd -ir-output-only %s -o d.bc 2>&1 | FileCheck %s --check-prefix=FLAGS
; RUN: not ls d.bc
; MIXED: some modules had to be split, '-ir-output-only' can't be used
; FLAGS: error: -split-esimd can't be used with -ir-output-only

target triple = "spir64-unknown-unknown"
@counter = addrspace(1) global i32 5
@hidden = internal addrspace(1) global i32 6
declare spir_func void @_Z15__esimd_barrierv()
define spir_func void @shared() noinline {
  %old = atomicrmw add ptr addrspace(1) @counter, i32 1 monotonic
  %other = atomicrmw add ptr addrspace(1) @hidden, i32 1 monotonic
  ret void
}
define spir_func void @body() !sycl_explicit_simd !{} {
  call spir_func void @shared()
  call spir_func void @_Z15__esimd_barrierv()
  ret void
}
define spir_kernel void @plain() "sycl-module-id"="a.cpp" {
  call spir_func void @shared()
  ret void
}
define spir_kernel void @wrapper() "sycl-module-id"="a.cpp" {
  call spir_func void @body()
  ret void
}
