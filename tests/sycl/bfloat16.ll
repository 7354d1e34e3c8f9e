; A conversion is always imported, and both libraries follow as images of their own.
; RUN: rm -rf %t && mkdir %t
; RUN: %{images} --device-lib-dir=%t %s 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: llvm-as %S/Inputs/bfloat16.ll -o %t/libsycl-fallback-bfloat16.bc
; RUN: llvm-as %S/Inputs/bfloat16.ll -o %t/libsycl-native-bfloat16.bc
; RUN: %{images} --show symbols,metadata -emit-imported-symbols --device-lib-dir=%t %s \
; RUN:   | %{exactly}=CHECK
; RUN: %{images} --show symbols -emit-imported-symbols %s | %{exactly}=NO-FOLDER

; NO-FOLDER:      image 0: k
; NO-FOLDER-NEXT:   imported symbols:
; NO-FOLDER-NEXT:     __devicelib_ConvertFToBF16INTELVec4 = 1
; NO-FOLDER-NEXT: end

; MISSING-COUNT-2: sycl-post-link NOTE: fail to load bfloat16 device library modules
; MISSING:         image 0: k
; MISSING-NEXT:    end

; CHECK:      image 0: k
; CHECK-NEXT:   imported symbols:
; CHECK-NEXT:     __devicelib_ConvertFToBF16INTELVec4 = 1
; CHECK-NEXT: image 1:
; CHECK-NEXT:   exported symbols:
; CHECK-NEXT:     __devicelib_ConvertFToBF16INTELVec4 = 1
; CHECK-NEXT:   devicelib metadata:
; CHECK-NEXT:     bfloat16 = 0
; CHECK-NEXT: image 2:
; CHECK-NEXT:   exported symbols:
; CHECK-NEXT:     __devicelib_ConvertFToBF16INTELVec4 = 1
; CHECK-NEXT:   devicelib metadata:
; CHECK-NEXT:     bfloat16 = 1
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
define spir_kernel void @k() {
  call spir_func void @__devicelib_ConvertFToBF16INTELVec4()
  ret void
}
declare spir_func void @__devicelib_ConvertFToBF16INTELVec4()
