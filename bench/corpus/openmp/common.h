#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <omp.h>
#include <vector>

#pragma omp declare target
extern double gcoef[8];
double eos(double rho, double e);
// This function has a parallel region of its own.
void team_scale(double *a, int n, double s);

template <int N> inline void lu(double (&A)[N][N], double (&b)[N]) {
#pragma unroll
  for (int k = 0; k < N; k++) {
    double p = 1.0 / A[k][k];
#pragma unroll
    for (int i = k + 1; i < N; i++) {
      double f = A[i][k] * p;
      for (int j = k; j < N; j++)
        A[i][j] -= f * A[k][j];
      b[i] -= f * b[k];
    }
  }
#pragma unroll
  for (int i = N - 1; i >= 0; i--) {
    for (int j = i + 1; j < N; j++)
      b[i] -= A[i][j] * b[j];
    b[i] /= A[i][i];
  }
}

inline double weno(double a, double b, double c, double d, double e) {
  double b0 = 13. / 12 * (a - 2 * b + c) * (a - 2 * b + c) + .25 * (a - 4 * b + 3 * c) * (a - 4 * b + 3 * c),
         b1 = 13. / 12 * (b - 2 * c + d) * (b - 2 * c + d) + .25 * (b - d) * (b - d),
         b2 = 13. / 12 * (c - 2 * d + e) * (c - 2 * d + e) + .25 * (3 * c - 4 * d + e) * (3 * c - 4 * d + e);
  double w0 = .1 / ((1e-6 + b0) * (1e-6 + b0)), w1 = .6 / ((1e-6 + b1) * (1e-6 + b1)),
         w2 = .3 / ((1e-6 + b2) * (1e-6 + b2));
  return (w0 * (2 * a - 7 * b + 11 * c) + w1 * (-b + 5 * c + 2 * d) + w2 * (2 * c + 5 * d - e)) /
         (6 * (w0 + w1 + w2));
}

#ifdef DEFINES_SHARED
double gcoef[8] = {1, 2, 3, 4, 5, 6, 7, 8};
double eos(double rho, double e) { return std::pow(rho, 1.4) * gcoef[1] + std::log1p(e * e) * rho; }
#endif
#ifdef DEFINES_MAIN
void team_scale(double *a, int n, double s) {
#pragma omp parallel for
  for (int j = 0; j < n; j++)
    a[j] *= s;
}
#endif
#pragma omp end declare target

#ifdef DEFINES_MAIN
int main() {}
#endif
