; Scalars of each type, a bool, and the padding that emulation puts between them.
; RUN: %{images} --show specialization,code -spec-const=native %s | %{exactly}=NATIVE
; RUN: %{images} --show specialization,code -spec-const=emulation %s | %{exactly}=EMULATED

; NATIVE:      image 0: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     flag = [0, 0, 1]
; NATIVE-NEXT:     char = [1, 0, 1]
; NATIVE-NEXT:     double = [2, 0, 8]
; NATIVE-NEXT:     short = [3, 0, 2]
; NATIVE-NEXT:     half = [4, 0, 2]
; NATIVE-NEXT:     float = [5, 0, 4]
; NATIVE-NEXT:     long = [6, 0, 8]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 01 07 00 00 00 00 00 00 00 40 03 00 00 3c 00 00 80 3f ff ff ff ff ff ff ff ff
; NATIVE-NEXT:   %1 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 0, i8 1)
; NATIVE-NEXT:   %2 = trunc i8 %1 to i1
; NATIVE-NEXT:   store i1 %2, ptr %out, align 1
; NATIVE-NEXT:   %3 = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 1, i8 7)
; NATIVE-NEXT:   store i8 %3, ptr %out, align 1
; NATIVE-NEXT:   %4 = call spir_func double @_Z20__spirv_SpecConstantid(i32 2, double 2.000000e+00)
; NATIVE-NEXT:   store double %4, ptr %out, align 8
; NATIVE-NEXT:   %5 = call spir_func i16 @_Z20__spirv_SpecConstantis(i32 3, i16 3)
; NATIVE-NEXT:   store i16 %5, ptr %out, align 2
; NATIVE-NEXT:   %6 = call spir_func half @_Z20__spirv_SpecConstantiDh(i32 4, half 0xH3C00)
; NATIVE-NEXT:   store half %6, ptr %out, align 2
; NATIVE-NEXT:   %7 = call spir_func float @_Z20__spirv_SpecConstantif(i32 5, float 1.000000e+00)
; NATIVE-NEXT:   store float %7, ptr %out, align 4
; NATIVE-NEXT:   %8 = call spir_func i64 @_Z20__spirv_SpecConstantix(i32 6, i64 -1)
; NATIVE-NEXT:   store i64 %8, ptr %out, align 8
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; EMULATED:      image 0: k
; EMULATED-NEXT:   specialization constants:
; EMULATED-NEXT:     flag = [0, 0, 1]
; EMULATED-NEXT:     char = [1, 0, 1, -1, 1, 6]
; EMULATED-NEXT:     double = [2, 0, 8]
; EMULATED-NEXT:     short = [3, 0, 2]
; EMULATED-NEXT:     half = [4, 0, 2]
; EMULATED-NEXT:     float = [5, 0, 4]
; EMULATED-NEXT:     long = [6, 0, 8]
; EMULATED-NEXT:   specialization constants default values:
; EMULATED-NEXT:     all = 01 07 00 00 00 00 00 00 00 00 00 00 00 00 00 40 03 00 00 3c 00 00 80 3f ff ff ff ff ff ff ff ff
; EMULATED-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; EMULATED-NEXT:   %2 = load i8, ptr %1, align 1
; EMULATED-NEXT:   %3 = trunc i8 %2 to i1
; EMULATED-NEXT:   store i1 %3, ptr %out, align 1
; EMULATED-NEXT:   %4 = getelementptr i8, ptr %buffer, i32 1
; EMULATED-NEXT:   %5 = load i8, ptr %4, align 1
; EMULATED-NEXT:   store i8 %5, ptr %out, align 1
; EMULATED-NEXT:   %6 = getelementptr i8, ptr %buffer, i32 8
; EMULATED-NEXT:   %7 = load double, ptr %6, align 8
; EMULATED-NEXT:   store double %7, ptr %out, align 8
; EMULATED-NEXT:   %8 = getelementptr i8, ptr %buffer, i32 16
; EMULATED-NEXT:   %9 = load i16, ptr %8, align 2
; EMULATED-NEXT:   store i16 %9, ptr %out, align 2
; EMULATED-NEXT:   %10 = getelementptr i8, ptr %buffer, i32 18
; EMULATED-NEXT:   %11 = load half, ptr %10, align 2
; EMULATED-NEXT:   store half %11, ptr %out, align 2
; EMULATED-NEXT:   %12 = getelementptr i8, ptr %buffer, i32 20
; EMULATED-NEXT:   %13 = load float, ptr %12, align 4
; EMULATED-NEXT:   store float %13, ptr %out, align 4
; EMULATED-NEXT:   %14 = getelementptr i8, ptr %buffer, i32 24
; EMULATED-NEXT:   %15 = load i64, ptr %14, align 8
; EMULATED-NEXT:   store i64 %15, ptr %out, align 8
; EMULATED-NEXT:   ret void
; EMULATED-NEXT: end

target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64"
@flag.id = private constant [5 x i8] c"flag\00"
@flag = internal constant { i8 } { i8 1 }
@char.id = private constant [5 x i8] c"char\00"
@char = internal constant { i8 } { i8 7 }
@double.id = private constant [7 x i8] c"double\00"
@double = internal constant { double } { double 2.0 }
@short.id = private constant [6 x i8] c"short\00"
@short = internal constant { i16 } { i16 3 }
@half.id = private constant [5 x i8] c"half\00"
@half = internal constant { half } { half 1.0 }
@float.id = private constant [6 x i8] c"float\00"
@float = internal constant { float } { float 1.0 }
@long.id = private constant [5 x i8] c"long\00"
@long = internal constant { i64 } { i64 -1 }
define spir_kernel void @k(ptr %buffer, ptr %out) {
  %v0 = call i1 @_Z37__sycl_getScalar2020SpecConstantValue_flag(ptr @flag.id, ptr @flag, ptr %buffer)
  store i1 %v0, ptr %out
  %v1 = call i8 @_Z37__sycl_getScalar2020SpecConstantValue_char(ptr @char.id, ptr @char, ptr %buffer)
  store i8 %v1, ptr %out
  %v2 = call double @_Z37__sycl_getScalar2020SpecConstantValue_double(ptr @double.id, ptr @double, ptr %buffer)
  store double %v2, ptr %out
  %v3 = call i16 @_Z37__sycl_getScalar2020SpecConstantValue_short(ptr @short.id, ptr @short, ptr %buffer)
  store i16 %v3, ptr %out
  %v4 = call half @_Z37__sycl_getScalar2020SpecConstantValue_half(ptr @half.id, ptr @half, ptr %buffer)
  store half %v4, ptr %out
  %v5 = call float @_Z37__sycl_getScalar2020SpecConstantValue_float(ptr @float.id, ptr @float, ptr %buffer)
  store float %v5, ptr %out
  %v6 = call i64 @_Z37__sycl_getScalar2020SpecConstantValue_long(ptr @long.id, ptr @long, ptr %buffer)
  store i64 %v6, ptr %out
  ret void
}
declare i1 @_Z37__sycl_getScalar2020SpecConstantValue_flag(ptr, ptr, ptr)
declare i8 @_Z37__sycl_getScalar2020SpecConstantValue_char(ptr, ptr, ptr)
declare double @_Z37__sycl_getScalar2020SpecConstantValue_double(ptr, ptr, ptr)
declare i16 @_Z37__sycl_getScalar2020SpecConstantValue_short(ptr, ptr, ptr)
declare half @_Z37__sycl_getScalar2020SpecConstantValue_half(ptr, ptr, ptr)
declare float @_Z37__sycl_getScalar2020SpecConstantValue_float(ptr, ptr, ptr)
declare i64 @_Z37__sycl_getScalar2020SpecConstantValue_long(ptr, ptr, ptr)
