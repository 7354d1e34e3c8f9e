@counter = protected addrspace(1) externally_initialized global i32 7

define hidden i32 @helper(i32 %x) noinline {
  %cell = alloca i32, addrspace(5)
  store i32 %x, ptr addrspace(5) %cell
  %y = load i32, ptr addrspace(5) %cell
  %z = mul i32 %y, 1001
  ret i32 %z
}

define i32 @exported(i32 %x) {
  %y = call i32 @helper(i32 %x)
  %z = add i32 %y, %x
  ret i32 %z
}
