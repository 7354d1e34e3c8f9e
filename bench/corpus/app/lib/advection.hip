// Transport of a scalar, with three reconstructions.
#include "../mesh.h"
using namespace mesh;

template <class T> DEVICE T square(T x) { return x * x; }

template <class T, int A> void advect(Level<T> l) {
  for_each(l.box, [=] __device__(Cell c) {
    T speed = l.state(c, MomentumX + A) / l.state(c, Density);
    l.work(c) = speed * l.state(c.shifted(A, speed > 0 ? -1 : 0));
  });
  for_each(l.box, [=] __device__(Cell c) {
    T left = l.state(c) - l.state(c.shifted(A, -1)), right = l.state(c.shifted(A, 1)) - l.state(c);
    l.work(c, 1) = left * right > 0 ? 2 * left * right / (left + right) : 0;
  });
  for_each(l.box, [=] __device__(Cell c) {
    T v[5];
    for (int n = 0; n < 5; ++n) v[n] = l.state(c.shifted(A, n - 2));
    T a = T(0.1) / square(square(v[0] - 2 * v[1] + v[2]) + square(v[0] - 4 * v[1] + 3 * v[2]));
    T b = T(0.6) / square(square(v[1] - 2 * v[2] + v[3]) + square(v[1] - v[3]));
    T d = T(0.3) / square(square(v[2] - 2 * v[3] + v[4]) + square(3 * v[2] - 4 * v[3] + v[4]));
    l.work(c, 2) = (a * (2 * v[0] - 7 * v[1] + 11 * v[2]) + b * (5 * v[2] + 2 * v[3] - v[1]) +
                    d * (2 * v[2] + 5 * v[3] - v[4])) / (6 * (a + b + d));
  });
  for_each(l.box, [=] __device__(Cell c) { l.next(c) -= l.step * slope<A>(l.work, c, 2); });
}
INSTANTIATE(advect)
