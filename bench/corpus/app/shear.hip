// The second program: two layers that slide past each other.
#include "mesh.h"
using namespace mesh;

struct Layer {
  double density, speed, thickness;
};

void start(Level<double> l, Layer layer) {
  for_each(l.box, [=] __device__(Cell c) {
    double blend = tanh(l.geometry.y(c) / layer.thickness);
    l.state(c, Density) = layer.density * (1.5 + blend / 2);
    l.state(c, MomentumX) = layer.speed * blend * l.state(c, Density);
  });
  for_each(l.box, [=] __device__(Cell c) { l.state(c, MomentumY) = sin(l.geometry.x(c)) / 100; });
}
