; Names that are markup in HTML, JSON or DOT, or are not UTF-8.
target triple = "amdgcn-amd-amdhsa"

define internal void @"</script><script>document.title='run'</script>"() noinline {
  ret void
}
define internal void @"\22]; n1 -> n2 [label=\22\5CN &lt; \FF\0A<!-- {{report}}"() noinline {
  ret void
}
define protected amdgpu_kernel void @"<img src=x onerror=document.title='run'>"() {
  call void @"</script><script>document.title='run'</script>"()
  ret void
}
define protected amdgpu_kernel void @"k\C3\A9rnel\5C"() {
  call void @"</script><script>document.title='run'</script>"()
  call void @"\22]; n1 -> n2 [label=\22\5CN &lt; \FF\0A<!-- {{report}}"()
  ret void
}
