// Tracers, one to a cell: gather, move and deposit.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void move_tracers(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    T x = l.work(c, 0), y = l.work(c, 1), speed = 0;
    for (int n = 0; n < 4; ++n)
      speed += (n % 2 ? x : 1 - x) * (n / 2 ? y : 1 - y) *
               l.state({c.i + n % 2, c.j + n / 2, c.k}, MomentumX + A);
    l.next(c, A) = speed;
  });
  for_each(l.box, [=] __device__(Cell c) {
    T u = l.next(c, A), v = l.next(c, (A + 1) % 3), angle = l.step * rsqrt(1 + u * u + v * v);
    l.work(c, A) += l.step * (u * cos(angle) - v * sin(angle));
  });
  for_each(l.box, [=] __device__(Cell c) {
    T x = l.work(c, A), weights[] = {(1 - x) * (1 - x) / 2, T(0.5) + x - x * x, x * x / 2};
    for (int n = 0; n < 3; ++n) atomicAdd(&l.state(c.shifted(A, n - 1)), weights[n]);
  });
}
INSTANTIATE(move_tracers)
