#pragma once

#include <omp.h>

#pragma omp declare target
extern float factor;
float damp(float value);
#pragma omp end declare target

// Both sources have this region, and so its kernel has one name.
inline void clear(float *p, int n) {
#pragma omp target teams distribute parallel for map(from : p[0 : n])
  for (int i = 0; i < n; ++i)
    p[i] = 0.5f;
}

void fill(float *p, int n);
float sum(float *p, int n);
void rows(float *p, int n);
void choose(float *p, int n);
void apply(float *p, int n);
