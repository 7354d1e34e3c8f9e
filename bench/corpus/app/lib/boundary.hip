// Ghost cells: walls, outflow, inflow and a sponge.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void fill_ghosts(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    for (int n = 0; n < kConserved; ++n)
      l.state(c.shifted(A, -1), n) = n == MomentumX + A ? -l.state(c, n) : l.state(c, n);
  });
  for_each(l.box, [=] __device__(Cell c) {
    l.state(c.shifted(A, 2)) = 3 * (l.state(c.shifted(A, 1)) - l.state(c)) + l.state(c.shifted(A, -1));
  });
  for_each(l.box, [=] __device__(Cell c) {
    T y = l.geometry.y(c), z = l.geometry.z(c);
    l.state(c, MomentumX + A) = l.state(c) * tanh(y) * (1 + sin(z * l.step) / 20);
  });
  for_each(l.box, [=] __device__(Cell c) {
    T damping = exp(-l.step * T(l.geometry.x(c)));
    for (int n = 0; n < kConserved; ++n)
      l.state(c, n) = l.work(c, n) + damping * (l.state(c, n) - l.work(c, n));
  });
}
INSTANTIATE(fill_ghosts)
