// Kernels reach functions through a table. With LDS, what one function writes only another reads.
#define DEVICE extern "C" __attribute__((device, noinline))
#define KERNEL extern "C" __attribute__((global)) void

#ifdef LDS
#define MEMORY __attribute__((shared))
#else
#define MEMORY __attribute__((device))
#endif
static MEMORY int fromKernel[64], toKernel[32], between[16];
extern __attribute__((shared)) int dynamic[];

DEVICE int helper(int n) { return n * 1001 + __builtin_amdgcn_workitem_id_y(); }
DEVICE int reads(int n) { return fromKernel[n] + helper(n); }
DEVICE int writes(int n) { return toKernel[n] = helper(n); }
DEVICE int sends(int n) { return between[n] = n * 2001; }
DEVICE int receives(int n) { return between[n] * __builtin_amdgcn_workgroup_id_z(); }
DEVICE int roomy(int n) {
  volatile int room[100];
  room[n] = n;
  return room[n / 2];
}
DEVICE int crowded(int n) {
  asm volatile("v_mov_b32 v60, %0" : : "v"(n) : "v60");
#ifdef LDS
  return dynamic[n];
#else
  return n;
#endif
}
static __attribute__((device)) int (*const table[])(int) = {reads,    writes, sends,
                                                            receives, roomy,  crowded};

KERNEL first(int *out, int n) {
  fromKernel[n] = *out;
  *out = table[n](*out + 3001);
}
KERNEL second(int *out, int n) {
  toKernel[0] = 0;
  *out = table[n](*out);
  out[1] = toKernel[0];
}
KERNEL third(int *out, int n) {
  static MEMORY int own[128];
  own[n] = table[n](n);
  *out = own[*out];
}
KERNEL apart(int *out) { *out = helper(*out); }
