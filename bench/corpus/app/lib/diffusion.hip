// Heat conduction and viscosity.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void diffuse(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    l.work(c) = conductivity(l.state(c, Density), l.state(c, Energy) / l.state(c, Density));
  });
  for_each(l.box, [=] __device__(Cell c) {
    Cell b = c.shifted(A, -1);
    T mean = 2 * l.work(b) * l.work(c) / (l.work(b) + l.work(c));
    l.next(c, Energy) = mean * (l.state(c, Energy) - l.state(b, Energy)) / l.geometry.spacing[A];
  });
  for_each(l.box, [=] __device__(Cell c) {
    T divergence = slope<0>(l.state, c, MomentumX) + slope<1>(l.state, c, MomentumY) +
                   slope<2>(l.state, c, MomentumZ);
    l.next(c, MomentumX + A) = 2 * slope<A>(l.state, c, MomentumX + A) - divergence * 2 / 3;
  });
  for_each(l.box, [=] __device__(Cell c) { l.state(c, Energy) += curvature<A>(l.next, c, Energy); });
}
INSTANTIATE(diffuse)
