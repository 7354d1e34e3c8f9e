// The smoother, the residual and the transfers of a Poisson solver.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void cycle(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    if ((c.i + c.j + c.k + A) % 2) return;
    T laplacian = curvature<0>(l.state, c) + curvature<1>(l.state, c) + curvature<2>(l.state, c);
    l.state(c) += (laplacian - l.work(c)) / 6;
  });
  for_each(l.box, [=] __device__(Cell c) { l.next(c) = l.work(c) - curvature<A>(l.state, c); });
  for_each(l.box, [=] __device__(Cell c) {
    T total = 0;
    for (int n = 0; n < 8; ++n)
      total += l.next({2 * c.i + n % 2, 2 * c.j + n / 2 % 2, 2 * c.k + n / 4}, A);
    l.work(c) = total / 8;
  });
  for_each(l.box, [=] __device__(Cell c) {
    Cell coarse = {c.i / 2, c.j / 2, c.k / 2};
    l.state(c) += l.work(coarse) + slope<A>(l.work, coarse) / 4;
  });
}
INSTANTIATE(cycle)
