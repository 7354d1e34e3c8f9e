#include "regions.h"

#pragma omp declare target
float factor = 3;
static int launches;
__attribute__((noinline)) float damp(float value) { return value / (1 + factor); }
#pragma omp end declare target

void fill(float *p, int n) {
  clear(p, n);
#pragma omp target teams distribute parallel for map(tofrom : p[0 : n])
  for (int i = 0; i < n; ++i)
    p[i] += factor * i + 1001;
#pragma omp target teams distribute parallel for map(tofrom : p[0 : n])
  for (int i = 0; i < n; ++i)
    p[i] = p[i] * 2 - 7;
}

float sum(float *p, int n) {
  float total = 0;
#pragma omp target
  ++launches;
#pragma omp target teams distribute parallel for reduction(+ : total) map(to : p[0 : n])
  for (int i = 0; i < n; ++i)
    total += damp(p[i]) * launches;
  return total;
}

// The front end makes this kernel generic, and only the link's optimizer makes it SPMD.
void rows(float *p, int n) {
#pragma omp target teams distribute map(tofrom : p[0 : n])
  for (int row = 0; row < n / 8; ++row) {
    float first = damp(p[8 * row]);
#pragma omp parallel for
    for (int i = 0; i < 8; ++i)
      p[8 * row + i] -= first;
  }
}
