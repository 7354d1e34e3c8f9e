#include "regions.h"

extern "C" int printf(const char *, ...);

#pragma omp declare target
static float halve(float value) { return value / 2; }
static float soften(float value) { return damp(value) + 1; }
float (*chosen)(float);
#pragma omp end declare target

// One kernel takes a function's address, and another calls it.
void choose(float *p, int n) {
#pragma omp target
  chosen = n % 2 ? halve : soften;
}

void apply(float *p, int n) {
#pragma omp target teams distribute parallel for map(tofrom : p[0 : n])
  for (int i = 0; i < n; ++i)
    p[i] = chosen(p[i]);
}

int main() {
  float p[16];
  clear(p, 16), fill(p, 16), rows(p, 16), choose(p, 16), apply(p, 16);
  printf("%g\n", sum(p, 16));
}
