// Tagging cells, and moving data between levels.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void regrid(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    l.work(c) = fabs(curvature<A>(l.state, c)) > l.step * (fabs(slope<A>(l.state, c)) + l.state(c));
  });
  for_each(l.box, [=] __device__(Cell c) {
    for (int n = -2; n <= 2; ++n) l.next(c) = fmax(l.next(c), l.work(c.shifted(A, n)));
  });
  for_each(l.box, [=] __device__(Cell c) {
    Cell coarse = {c.i >> 1, c.j >> 1, c.k >> 1};
    for (int n = 0; n < kConserved; ++n)
      l.next(c, n) = l.state(coarse, n) + (c.i & 1 ? 1 : -1) * slope<A>(l.state, coarse, n) / 4;
  });
  for_each(l.box, [=] __device__(Cell c) { l.state(c) += l.next(c.shifted(A, 1)) - l.work(c); });
}
INSTANTIATE(regrid)
