// Maxwell's equations on a staggered mesh.
#include "../mesh.h"
using namespace mesh;

template <class T, int A> void push_fields(Level<T> l) {
  constexpr int B = (A + 1) % 3, C = (A + 2) % 3;
  for_each(l.box, [=] __device__(Cell c) {
    l.next(c, A) -= l.step * (l.state(c.shifted(B, 1), C) - l.state(c, C) -
                              l.state(c.shifted(C, 1), B) + l.state(c, B));
  });
  for_each(l.box, [=] __device__(Cell c) {
    l.state(c, A) += l.step * (l.next(c, C) - l.next(c.shifted(B, -1), C) - l.next(c, B) +
                               l.next(c.shifted(C, -1), B) - l.work(c, A));
  });
  for_each(l.box, [=] __device__(Cell c) { l.work(c, A) += curvature<B>(l.work, c, A) / 4; });
  for_each(l.box, [=] __device__(Cell c) {
    T radius = hypot(T(l.geometry.y(c)), T(l.geometry.z(c)));
    l.state(c, A) += exp(-radius * radius) * cos(l.step * T(l.geometry.x(c)));
  });
}
INSTANTIATE(push_fields)
