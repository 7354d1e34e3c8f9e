#include "runtime.h"
__global__ void kernel(int *p) { p[thread] = 1; }
