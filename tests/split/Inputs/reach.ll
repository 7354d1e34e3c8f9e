; A template: the test fills in the target and the kernels' calling convention.
target triple = "TRIPLE"

@value = internal addrspace(1) global i32 1
@pointer = addrspace(1) global ptr addrspace(1) @value
@unused = addrspace(1) global i32 2
@table = internal addrspace(1) constant [1 x ptr] [ptr @listed]
@nickname = internal alias void (), ptr @aliased

declare void @library()
declare void @never_called()

define internal void @listed() {
  ret void
}

define internal void @stored() {
  ret void
}

define internal void @aliased() {
  call void @library()
  ret void
}

define KERNEL_CC void @reads() {
  %address = load volatile ptr addrspace(1), ptr addrspace(1) @pointer
  ret void
}

define KERNEL_CC void @dispatches() {
  %function = load ptr, ptr addrspace(1) @table
  call void %function()
  ret void
}

define KERNEL_CC void @calls_alias() {
  call void @nickname()
  ret void
}

define KERNEL_CC void @stores(ptr addrspace(1) %out) {
  store ptr @stored, ptr addrspace(1) %out
  ret void
}
