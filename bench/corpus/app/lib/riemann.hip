// Fluxes of the Euler equations.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void solve_faces(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    T p = pressure(l.state(c, Density), l.state(c, Energy));
    l.work(c, 0) = p;
    l.work(c, 1) = sqrt(T(1.4) * p / l.state(c, Density));
  });
  for_each(l.box, [=] __device__(Cell c) {
    Cell b = c.shifted(A, -1);
    T left = l.state(b, MomentumX + A) / l.state(b), right = l.state(c, MomentumX + A) / l.state(c);
    T slow = fmin(left - l.work(b, 1), T(0)), fast = fmax(right + l.work(c, 1), T(0));
    for (int n = 0; n < kConserved; ++n)
      l.next(c, n) = (fast * left * l.state(b, n) - slow * right * l.state(c, n) +
                      slow * fast * (l.state(c, n) - l.state(b, n))) / (fast - slow);
  });
  for_each(l.box, [=] __device__(Cell c) {
    for (int n = 0; n < kConserved; ++n)
      l.state(c, n) -= l.step * (l.next(c.shifted(A, 1), n) - l.next(c, n));
  });
}
INSTANTIATE(solve_faces)
