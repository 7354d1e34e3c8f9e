; A shared callee is told the numbers that all its calls pass, and no others. Each callee here has
; the instructions that lld gives it, since its last parameters are all that lld removes.
; RUN: rm -rf %t && mkdir %t && cd %t && %{as} %s -o in.bc && %{ld} in.bc -o expected
; RUN: env KERF_BUCKET_SIZE=1 %{link} in.bc && %{missed} 5 99 kinds differs relayed
; RUN: %{python} %{support}/check_code.py expected out
; DEFINE: %{list} = llvm-objdump -d --no-leading-addr --disassemble-symbols=kinds,differs,relayed
; DEFINE: %{instructions} = sed -n '/>:$/,/s_setpc/{s,//.*,,;p}' | sort
; RUN: %{list} expected | %{instructions} > expected.s && grep 0x1234 expected.s
; RUN: %{list} out | %{instructions} | diff expected.s -
target triple = "amdgcn-amd-amdhsa"

define internal void @kinds(ptr addrspace(1) %out, i32 %n, i32 %n1, i8 signext %small, i1 %flag,
                            i64 %wide, float %real) noinline {
  %extended = sext i8 %small to i32
  %chosen = select i1 %flag, i32 %extended, i32 %n
  store volatile i32 %n, ptr addrspace(1) %out
  store volatile i32 %n1, ptr addrspace(1) %out
  store volatile i32 %chosen, ptr addrspace(1) %out
  store volatile i64 %wide, ptr addrspace(1) %out
  store volatile float %real, ptr addrspace(1) %out
  ret void
}

define internal void @differs(ptr addrspace(1) %out, i32 %n, float %zero) noinline {
  store volatile i32 %n, ptr addrspace(1) %out
  store volatile float %zero, ptr addrspace(1) %out
  ret void
}

; Only a function that gets inlined passes another value to this one.
define internal void @relayed(ptr addrspace(1) %out, i32 %n) noinline {
  store volatile i32 %n, ptr addrspace(1) %out
  ret void
}

define internal void @relay(ptr addrspace(1) %out, i32 %n) {
  call void @relayed(ptr addrspace(1) %out, i32 %n)
  ret void
}

define protected amdgpu_kernel void @first(ptr addrspace(1) %out, i32 %n) {
  call void @kinds(ptr addrspace(1) %out, i32 %n, i32 4660, i8 signext -3, i1 true,
                   i64 -81985529216486895, float 2.5)
  call void @differs(ptr addrspace(1) %out, i32 100, float 0.0)
  call void @relayed(ptr addrspace(1) %out, i32 300)
  ret void
}

define protected amdgpu_kernel void @second(ptr addrspace(1) %out, i32 %n) {
  call void @kinds(ptr addrspace(1) %out, i32 5, i32 4660, i8 signext -3, i1 true,
                   i64 -81985529216486895, float 2.5)
  call void @differs(ptr addrspace(1) %out, i32 1000, float -0.0)
  call void @relayed(ptr addrspace(1) %out, i32 300)
  call void @relay(ptr addrspace(1) %out, i32 %n)
  ret void
}
