; An image that reads constants is followed by a copy with their defaults, which exports nothing.
; RUN: %{images} --show specialization,misc,exported,code -split=source -spec-const=emulation \
; RUN:   -emit-exported-symbols -generate-device-image-default-spec-consts %s \
; RUN:   | %{exactly}=CHECK

; CHECK:      image 0: plain
; CHECK-NEXT:   ret void
; CHECK-NEXT: image 1: k external
; CHECK-NEXT:   specialization constants:
; CHECK-NEXT:     a = [0, 0, 4]
; CHECK-NEXT:     flag = [1, 0, 1]
; CHECK-NEXT:   specialization constants default values:
; CHECK-NEXT:     all = 2a 00 00 00 01
; CHECK-NEXT:   exported symbols:
; CHECK-NEXT:     external = 1
; CHECK-NEXT:   %1 = getelementptr i8, ptr %buffer, i32 0
; CHECK-NEXT:   %2 = load i32, ptr %1, align 4
; CHECK-NEXT:   store i32 %2, ptr %out, align 4
; CHECK-NEXT:   %3 = getelementptr i8, ptr %buffer, i32 4
; CHECK-NEXT:   %4 = load i8, ptr %3, align 1
; CHECK-NEXT:   %5 = trunc i8 %4 to i1
; CHECK-NEXT:   store i1 %5, ptr %out, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT:   ret void
; CHECK-NEXT: image 2: k
; CHECK-NEXT:   misc properties:
; CHECK-NEXT:     specConstsReplacedWithDefault = 1
; CHECK-NEXT:   store i32 42, ptr %out, align 4
; CHECK-NEXT:   store i1 true, ptr %out, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT:   ret void
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
target datalayout = "e-i64:64"
@a.id = private constant [2 x i8] c"a\00"
@a = internal constant { i32 } { i32 42 }
@flag.id = private constant [5 x i8] c"flag\00"
@flag = internal constant { i8 } { i8 1 }
define spir_kernel void @k(ptr %buffer, ptr %out) {
  %v0 = call i32 @_Z37__sycl_getScalar2020SpecConstantValue_a(ptr @a.id, ptr @a, ptr %buffer)
  store i32 %v0, ptr %out
  %v1 = call i1 @_Z37__sycl_getScalar2020SpecConstantValue_flag(ptr @flag.id, ptr @flag, ptr %buffer)
  store i1 %v1, ptr %out
  ret void
}
define spir_func void @external() "sycl-module-id"="" {
  ret void
}
define spir_kernel void @plain() "sycl-module-id"="b.cpp" {
  ret void
}
declare i32 @_Z37__sycl_getScalar2020SpecConstantValue_a(ptr, ptr, ptr)
declare i1 @_Z37__sycl_getScalar2020SpecConstantValue_flag(ptr, ptr, ptr)
