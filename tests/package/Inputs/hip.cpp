#include <hip/hip_runtime.h>

extern "C" __global__ void twice(int *value) { *value *= 2; }

int main() { twice<<<1, 1>>>(nullptr); }
