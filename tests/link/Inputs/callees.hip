// Each callee needs something of its callers, and has two kernels that would give it nothing else.
#define CALLEE extern "C" __attribute__((device, noinline))
#define KERNEL extern "C" __attribute__((global)) void
#define CALLERS(callee)                                                                            \
  KERNEL callee##_once(int *out, int n) { *out = callee(n); }                                      \
  KERNEL callee##_twice(int *out, int n) { out[1] = callee(callee(*out)) * n; }

CALLEE int plain(int n) { return n * n + 3; }
CALLEE int item_ids(int n) {
  return n * __builtin_amdgcn_workitem_id_y() + __builtin_amdgcn_workitem_id_z();
}
CALLEE int group_ids(int n) {
  return n * __builtin_amdgcn_workgroup_id_y() + __builtin_amdgcn_workgroup_id_z();
}
CALLEE int packet(int n) { return ((const int *)__builtin_amdgcn_dispatch_ptr())[n]; }
/// The hidden argument at 80 is the buffer for calls to the host.
CALLEE int hidden(int n) { return n + ((const int *)__builtin_amdgcn_implicitarg_ptr())[20]; }
CALLEE int roomy(int n) {
  volatile int room[100];
  room[n] = n;
  return room[n / 2];
}
CALLEE int recursive(int n) { return n < 2 ? n : recursive(n - 1) * recursive(n - 2) + 1; }
CALLEE int nested(int n) { return item_ids(n) + roomy(n) * hidden(n); }
CALLEE int lanes(int n) { return n + __builtin_popcountll(__builtin_amdgcn_read_exec()); }
CALLEE int crowded(int n) {
#ifdef __gfx90a__
  asm volatile("v_accvgpr_write_b32 a37, %0" : : "v"(n) : "a37");
#endif
  asm volatile("v_mov_b32 v70, %0\ns_mov_b32 s60, 0" : : "v"(n) : "v70", "s60");
  return n + 1;
}

CALLERS(plain)
CALLERS(item_ids)
CALLERS(group_ids)
CALLERS(packet)
CALLERS(hidden)
CALLERS(roomy)
CALLERS(recursive)
CALLERS(nested)
CALLERS(lanes)
CALLERS(crowded)
