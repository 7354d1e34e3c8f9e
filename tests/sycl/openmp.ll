; OpenMP's offload entries are gathered in one table, which may be sorted.
; RUN: %{post-link} -ir-output-only --ompoffload-link-entries --ompoffload-sort-entries \
; RUN:   --ompoffload-make-globals-static %s -o %t.bc
; RUN: opt -passes=verify -S %t.bc | FileCheck %s --implicit-check-not=@entry
; RUN: %{post-link} -ir-output-only -ompoffload-link-entries=mine %s -o %t.bc
; RUN: opt -passes=verify -S %t.bc | FileCheck %s --check-prefix=NAMED
; RUN: not %{post-link} -ompoffload-link-entries %s 2>&1 | FileCheck %s --check-prefix=ALONE
; RUN: not %{post-link} -ir-output-only -ompoffload-link-entries -ompoffload-explicit-simd %s 2>&1 \
; RUN:   | FileCheck %s --check-prefix=SIMD

; CHECK: @variable = internal addrspace(1) global i32 0
; CHECK: @__omp_offloading_entries_table = addrspace(1) constant [2 x %Entry] [{{.*}}@name.a{{.*}}@name.z
; CHECK: @__omp_offloading_entries_table_size = addrspace(1) constant i64 48
; CHECK: define {{.*}}spir_kernel void @a()

; NAMED: @variable = addrspace(1) global i32 0
; NAMED: @mine = addrspace(1) constant [2 x %Entry] [{{.*}}@name.z{{.*}}@name.a
; NAMED: @mine_size =

; ALONE: error: -ompoffload-link-entries can only be used with -ir-output-only or -split=kernel or -split-esimd
; SIMD:  error: kerf does not support -ompoffload-explicit-simd

target triple = "spir64-unknown-unknown"
%Entry = type { ptr addrspace(4), ptr addrspace(2), i64 }
@variable = addrspace(1) global i32 0
@name.z = internal addrspace(2) constant [2 x i8] c"z\00"
@name.a = internal addrspace(2) constant [2 x i8] c"a\00"
@entry.z = weak addrspace(1) constant %Entry { ptr addrspace(4) addrspacecast (ptr addrspace(1) @variable to ptr addrspace(4)), ptr addrspace(2) @name.z, i64 4 }, section "omp_offloading_entries"
@entry.a = weak addrspace(1) constant %Entry { ptr addrspace(4) null, ptr addrspace(2) @name.a, i64 0 }, section "omp_offloading_entries"
define weak spir_kernel void @a() {
  ret void
}
