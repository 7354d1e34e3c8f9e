// The first program: a hot sphere in a cold gas.
#include "mesh.h"
using namespace mesh;

void start(Level<double> l) {
  for_each(l.box, [=] __device__(Cell c) {
    double radius = norm3d(l.geometry.x(c), l.geometry.y(c), l.geometry.z(c));
    l.state(c, Density) = 1;
    l.state(c, Energy) = radius < 0.1 ? 1e3 : 1e-3;
  });
  for_each(l.box, [=] __device__(Cell c) { l.work(c) = pressure(l.state(c), l.state(c, Energy)); });
}
