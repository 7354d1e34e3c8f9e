// Only a back end that has the source language's options fuses what the IR does not mark.
#include "runtime.h"

static __device__ __attribute__((noinline)) float apart(float a, float b, float c) {
#pragma clang fp contract(off)
  return a * b - c;
}
__global__ void marked(float *p) { p[0] = p[1] * p[2] + p[3]; }
__global__ void calls(float *p) { p[0] = apart(p[1], p[2], p[3]); }
__global__ void unmarked(float *p, double *q) {
#pragma clang fp contract(off)
  p[0] = p[1] * p[2] + p[3];
  q[0] = q[1] * q[2] + q[3];
}
__global__ void expanded(float *p) { p[0] = __builtin_expf(p[1]) + __builtin_logf(p[2]) / p[3]; }
