; IR that parses but does not verify is refused, as text and as bitcode, even in a dead function.
; RUN: %{python} %{support}/expect_refusal.py kerf %s 'does not dominate'
; RUN: llvm-as -disable-verify %s -o %t.bc
; RUN: %{python} %{support}/expect_refusal.py kerf %t.bc 'does not dominate'
;
; With this flag, LLVM's readers run the verifier themselves, and abort.
; RUN: echo '!llvm.module.flags = !{!0} !0 = !{i32 2, !"Debug Info Version", i32 3}' > %t.flag
; RUN: cat %s %t.flag > %t.ll
; RUN: %{python} %{support}/expect_refusal.py kerf %t.ll 'does not dominate'
; RUN: llvm-as -disable-verify -disable-auto-upgrade-debug-info %t.ll -o %t.bc
; RUN: %{python} %{support}/expect_refusal.py kerf %t.bc 'does not dominate'
target triple = "amdgcn-amd-amdhsa"

define protected amdgpu_kernel void @fine() {
  ret void
}

define internal i32 @broken() {
  %early = add i32 %late, 1
  %late = add i32 1, 1
  ret i32 %early
}
