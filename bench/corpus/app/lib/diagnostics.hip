// Sums over a level, and a check that prints.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void diagnose(Level<T> l) {
  sum(l.box, l.work.data, [=] __device__(Cell c) { return l.state(c, MomentumX + A); });
  sum(l.box, l.work.data, [=] __device__(Cell c) {
    T curl = slope<(A + 1) % 3>(l.state, c, MomentumX + (A + 2) % 3) -
             slope<(A + 2) % 3>(l.state, c, MomentumX + (A + 1) % 3);
    return curl * curl;
  });
  sum(l.box, l.work.data, [=] __device__(Cell c) {
    return T(log(pressure(l.state(c), l.state(c, Energy))) - (A + 1.4) * log(l.state(c)));
  });
  for_each(l.box, [=] __device__(Cell c) {
    if (!isfinite(l.state(c, A))) printf("cell %d %d %d has no value\n", c.i, c.j, c.k);
  });
}
INSTANTIATE(diagnose)
