// A subgrid model, and a forcing by a few modes.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void stir(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    T strain = 0;
    for (int n = MomentumX; n <= MomentumZ; ++n)
      strain += slope<A>(l.state, c, n) * slope<(A + 1) % 3>(l.state, c, n);
    l.work(c) = cbrt(T(l.geometry.spacing[A])) * sqrt(fabs(strain));
  });
  for_each(l.box, [=] __device__(Cell c) {
    l.next(c, A) = l.work(c) * curvature<A>(l.state, c) + slope<A>(l.work, c) * slope<A>(l.state, c);
  });
  for_each(l.box, [=] __device__(Cell c) {
    T force = 0;
    for (int mode = 1; mode < l.box.width(); mode *= 2)
      force += sin(mode * T(l.geometry.x(c) + A * l.geometry.z(c))) / mode;
    l.state(c, MomentumX + A) += l.step * force;
  });
}
INSTANTIATE(stir)
