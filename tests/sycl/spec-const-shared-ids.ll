; Reads of one constant share its id, and ids start from 0 in each image.
; RUN: %{images} --show specialization,code -spec-const=native -split=kernel %s \
; RUN:   | %{exactly}=NATIVE
; RUN: %{images} --show specialization,code -spec-const=emulation -split=kernel %s \
; RUN:   | %{exactly}=EMULATED
; RUN: %{images} --show specialization,contents -split=kernel %s | %{exactly}=KEPT

; NATIVE:      image 0: only_b
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     b = [0, 0, 4]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 02 00 00 00
; NATIVE-NEXT:   %1 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 2)
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: image 1: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     a = [0, 0, 4]
; NATIVE-NEXT:     b = [1, 0, 4]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 01 00 00 00 02 00 00 00
; NATIVE-NEXT:   %1 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 1)
; NATIVE-NEXT:   store i32 %1, ptr %out, align 4
; NATIVE-NEXT:   %2 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 1, i32 2)
; NATIVE-NEXT:   store i32 %2, ptr %out, align 4
; NATIVE-NEXT:   %3 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 1)
; NATIVE-NEXT:   store i32 %3, ptr %out, align 4
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; EMULATED:      image 0: only_b
; EMULATED-NEXT:   specialization constants:
; EMULATED-NEXT:     b = [0, 0, 4]
; EMULATED-NEXT:   specialization constants default values:
; EMULATED-NEXT:     all = 02 00 00 00
; EMULATED-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %2 = load i32, ptr %1, align 4
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: image 1: k
; EMULATED-NEXT:   specialization constants:
; EMULATED-NEXT:     a = [0, 0, 4]
; EMULATED-NEXT:     b = [1, 0, 4]
; EMULATED-NEXT:   specialization constants default values:
; EMULATED-NEXT:     all = 01 00 00 00 02 00 00 00
; EMULATED-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %2 = load i32, ptr %1, align 4
; EMULATED-NEXT:   store i32 %2, ptr %out, align 4
; EMULATED-NEXT:   %3 = getelementptr i8, ptr %buffer, i32 4
; EMULATED-NEXT:   %4 = load i32, ptr %3, align 4
; EMULATED-NEXT:   store i32 %4, ptr %out, align 4
; EMULATED-NEXT:   %5 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %6 = load i32, ptr %5, align 4
; EMULATED-NEXT:   store i32 %6, ptr %out, align 4
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: end

; KEPT:      image 0: only_b
; KEPT-NEXT:   defines: only_b
; KEPT-NEXT:   declares: _Z37__sycl_getScalar2020SpecConstantValue_b
; KEPT-NEXT:   variables: b.id(private) b(internal)
; KEPT-NEXT: image 1: k
; KEPT-NEXT:   defines: k
; KEPT-NEXT:   declares: _Z37__sycl_getScalar2020SpecConstantValue_a _Z37__sycl_getScalar2020SpecConstantValue_b
; KEPT-NEXT:   variables: a.id(private) a(internal) b.id(private) b(internal)
; KEPT-NEXT: end

target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64"
@a.id = private constant [2 x i8] c"a\00"
@a = internal constant { i32 } { i32 1 }
@b.id = private constant [2 x i8] c"b\00"
@b = internal constant { i32 } { i32 2 }
define spir_kernel void @k(ptr %buffer, ptr %out) {
  %v0 = call i32 @_Z37__sycl_getScalar2020SpecConstantValue_a(ptr @a.id, ptr @a, ptr %buffer)
  store i32 %v0, ptr %out
  %v1 = call i32 @_Z37__sycl_getScalar2020SpecConstantValue_b(ptr @b.id, ptr @b, ptr %buffer)
  store i32 %v1, ptr %out
  %v2 = call i32 @_Z37__sycl_getScalar2020SpecConstantValue_a(ptr @a.id, ptr @a, ptr %buffer)
  store i32 %v2, ptr %out
  ret void
}
define spir_kernel void @only_b(ptr %buffer) {
  %b = call i32 @_Z37__sycl_getScalar2020SpecConstantValue_b(ptr @b.id, ptr @b, ptr %buffer)
  ret void
}
declare i32 @_Z37__sycl_getScalar2020SpecConstantValue_a(ptr, ptr, ptr)
declare i32 @_Z37__sycl_getScalar2020SpecConstantValue_b(ptr, ptr, ptr)
