; Neither names nor categories are in order, and some kernels lack one or the other.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @m() "module-id"="q" { ret void }
define amdgpu_kernel void @z() "module-id"="a" { ret void }
define amdgpu_kernel void @bare() { ret void }
define amdgpu_kernel void @b() "module-id"="q" { ret void }
define amdgpu_kernel void @y() "module-id"="x" { ret void }
define amdgpu_kernel void @c() "module-id"="a" { ret void }
define amdgpu_kernel void @0() "module-id"="a" { ret void }
define amdgpu_kernel void @d() "module-id"="" { ret void }
