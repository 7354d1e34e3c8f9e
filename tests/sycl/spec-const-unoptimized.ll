; At -O0 the name arrives through a variable, whose accesses go with the call.
; RUN: %{images} --show specialization,code -spec-const=native %s | %{exactly}=NATIVE
; RUN: %{images} --show contents -spec-const=emulation %s | %{exactly}=CLEAN

; NATIVE:      image 0: k
; NATIVE-NEXT:   specialization constants:
; NATIVE-NEXT:     a = [0, 0, 4]
; NATIVE-NEXT:   specialization constants default values:
; NATIVE-NEXT:     all = 2a 00 00 00
; NATIVE-NEXT:   %slot = alloca ptr, align 8
; NATIVE-NEXT:   %generic = addrspacecast ptr %slot to ptr addrspace(4)
; NATIVE-NEXT:   %1 = call spir_func i32 @_Z20__spirv_SpecConstantii(i32 0, i32 42)
; NATIVE-NEXT:   ret void
; NATIVE-NEXT: end

; CLEAN:      image 0: k
; CLEAN-NEXT:   defines: k
; CLEAN-NEXT: end

target triple = "spir64-unknown-unknown"
@a.id = private constant [2 x i8] c"a\00"
@a = internal constant { i32 } { i32 42 }
define spir_kernel void @k(ptr %buffer) {
  %slot = alloca ptr
  %generic = addrspacecast ptr %slot to ptr addrspace(4)
  store ptr @a.id, ptr addrspace(4) %generic
  %name = load ptr, ptr addrspace(4) %generic
  %a = call i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr %name, ptr @a, ptr %buffer)
  ret void
}
declare i32 @_Z37__sycl_getScalar2020SpecConstantValueIiE(ptr, ptr, ptr)
