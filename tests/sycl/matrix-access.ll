; An access chain gets a pointer to the bare matrix, in arrays too.
; RUN: %{images} --show code %s | %{exactly}=CHECK

; CHECK:      image 0: single nested cast_last member argument
; CHECK-NEXT:   %m = alloca target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0), align 8
; CHECK-NEXT:   %generic = addrspacecast ptr %m to ptr addrspace(4)
; CHECK-NEXT:   %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %generic, i64 %i)
; CHECK-NEXT:   store i8 1, ptr addrspace(4) %element, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT:   %m = alloca [2 x [3 x target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0)]], align 8
; CHECK-NEXT:   %generic = addrspacecast ptr %m to ptr addrspace(4)
; CHECK-NEXT:   %one = getelementptr inbounds [2 x [3 x %Wrapper]], ptr addrspace(4) %generic, i64 0, i64 1, i64 %i
; CHECK-NEXT:   %1 = getelementptr inbounds %Wrapper, ptr addrspace(4) %one, i64 0, i32 0
; CHECK-NEXT:   %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %1, i64 %i)
; CHECK-NEXT:   store i8 1, ptr addrspace(4) %element, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT:   %m = alloca [2 x target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0)], align 8
; CHECK-NEXT:   %one = getelementptr inbounds [2 x %Wrapper], ptr %m, i64 0, i64 %i
; CHECK-NEXT:   %generic = addrspacecast ptr %one to ptr addrspace(4)
; CHECK-NEXT:   %1 = getelementptr inbounds %Wrapper, ptr addrspace(4) %generic, i64 0, i32 0
; CHECK-NEXT:   %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %1, i64 %i)
; CHECK-NEXT:   store i8 1, ptr addrspace(4) %element, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT:   %m = alloca target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0), align 8
; CHECK-NEXT:   %generic = addrspacecast ptr %m to ptr addrspace(4)
; CHECK-NEXT:   %inner = getelementptr inbounds %Wrapper, ptr addrspace(4) %generic, i64 0, i32 0
; CHECK-NEXT:   %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %inner, i64 %i)
; CHECK-NEXT:   store i8 1, ptr addrspace(4) %element, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT:   %one = getelementptr inbounds %Wrapper, ptr addrspace(4) %m, i64 %i
; CHECK-NEXT:   %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %one, i64 %i)
; CHECK-NEXT:   store i8 1, ptr addrspace(4) %element, align 1
; CHECK-NEXT:   ret void
; CHECK-NEXT: end

target triple = "spir64-unknown-unknown"
%Wrapper = type { target("spirv.CooperativeMatrixKHR", i8, 3, 8, 32, 0) }
define spir_kernel void @single(i64 %i) {
  %m = alloca %Wrapper, align 8
  %generic = addrspacecast ptr %m to ptr addrspace(4)
  %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %generic, i64 %i)
  %first = getelementptr { i8 }, ptr addrspace(4) %element, i64 0, i32 0
  store i8 1, ptr addrspace(4) %first
  %unused = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %generic, i64 0)
  ret void
}
define spir_kernel void @nested(i64 %i) {
  %m = alloca [2 x [3 x %Wrapper]], align 8
  %generic = addrspacecast ptr %m to ptr addrspace(4)
  %one = getelementptr inbounds [2 x [3 x %Wrapper]], ptr addrspace(4) %generic, i64 0, i64 1, i64 %i
  %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %one, i64 %i)
  store i8 1, ptr addrspace(4) %element
  ret void
}
define spir_kernel void @cast_last(i64 %i) {
  %m = alloca [2 x %Wrapper], align 8
  %one = getelementptr inbounds [2 x %Wrapper], ptr %m, i64 0, i64 %i
  %generic = addrspacecast ptr %one to ptr addrspace(4)
  %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %generic, i64 %i)
  store i8 1, ptr addrspace(4) %element
  ret void
}
define spir_kernel void @member(i64 %i) {
  %m = alloca %Wrapper, align 8
  %generic = addrspacecast ptr %m to ptr addrspace(4)
  %inner = getelementptr inbounds %Wrapper, ptr addrspace(4) %generic, i64 0, i32 0
  %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %inner, i64 %i)
  store i8 1, ptr addrspace(4) %element
  ret void
}
define spir_kernel void @argument(ptr addrspace(4) %m, i64 %i) {
  %one = getelementptr inbounds %Wrapper, ptr addrspace(4) %m, i64 %i
  %element = call spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4) %one, i64 %i)
  store i8 1, ptr addrspace(4) %element
  ret void
}
declare spir_func ptr addrspace(4) @_Z19__spirv_AccessChainIaE(ptr addrspace(4), i64)
