// Each kernel shares something with another, and all but state must leave them free to be apart.
#include <cassert>
#include <cstdio>
#include <new>

struct Three { float a, b, c; };
struct Two { int a, b; };

__device__ int counter;
__device__ Two two;
__constant__ float table[8] = {1, 2, 3};
static __device__ const int primes[] = {2, 3, 5, 7, 11, 13};
static __device__ int state[4];
extern __shared__ float dynamic[];
static __shared__ float passed;

__device__ __noinline__ Three exported(Three p, int n) {
  for (int i = 0; i < n; ++i)
    p.a = p.a * p.b + sinf(p.c + i);
  return p;
}
__device__ float inlined(float x) { return x * table[2] + 1; }
__device__ __noinline__ void pass(float x) { passed = x; }
template <class T> __device__ __noinline__ T weak(T x) { return x * x + 1; }
static __device__ __noinline__ float local(Three p, int k) { return p.a * k + p.c; }
static __device__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
inline __device__ int next() { static int last; return atomicAdd(&last, 1); }
template <int N> __device__ float ends(float x) {
  __shared__ float tile[N];
  tile[threadIdx.x] = x;
  __syncthreads();
  return tile[0] + tile[N - 1];
}
struct Shape { __device__ virtual float area() const { return 1; } };
struct Square : Shape { __device__ float area() const override { return 4; } };

__global__ void first(float *o, int n) {
  o[0] = exported({o[1], o[2], o[3]}, n).a + inlined(o[4]) + primes[n] + fib(n);
  atomicAdd(&counter, 1);
}
__global__ void second(float *o, int n) {
  o[0] = exported({o[1], o[2], o[4]}, n).b + weak(o[5]) + table[n] + primes[n] + 2.5f;
  printf("second %d\n", counter);
}
__global__ void __launch_bounds__(128, 2) bounded(float *o, int n) {
  o[0] = weak(o[1]) + ends<64>(o[2]) + local({o[1], o[2], o[3]}, n) + dynamic[n] + inlined(o[4]);
  assert(n);
}
template <int N> __global__ void generic(float *o, int n) {
  const int own[] = {4, 9, 2, 3, 5, 7, 8, 1, 6};
  o[0] = ends<64>(o[n]) * N + local({o[1], o[4], o[3]}, n) + next() + own[n] + fib(n);
  assert(n > N);
}
static __global__ void writes(double *o, int n) { o[0] = pow(o[1], o[2]) + sin(o[3]) + state[n]++; }
__global__ void reads(double *o, int n) { o[0] = pow(o[1], o[3]) * cos(o[4]) + state[n]; }
__global__ void copies(Two *o, Three *p) { *o = two, p[0].a = p[1].a * p[1].b + cosf(p[1].c); }
__global__ void passes(float *o) { pass(o[0]), __syncthreads(), o[1] = passed; }
__global__ void onlyPasses(float *o) { pass(o[0]); }
__global__ void makes(Shape **o) { *o = new Square; }
__global__ void calls(Shape **o, float *area) { *area = (*o)->area(); }

void run(float *o) {
  generic<1><<<1, 1>>>(o, 1), generic<2><<<1, 1>>>(o, 1), writes<<<1, 1>>>((double *)o, 1);
}
