// The equation of state, which the other files call, and the steps that are no templates.
#include "../mesh.h"
using namespace mesh;

__device__ double mesh::pressure(double density, double energy) {
  double temperature = energy / density;
  for (int round = 0; round < 8; ++round)
    temperature -= (temperature + pow(temperature, 4) / density - energy / density) /
                   (1 + 4 * pow(temperature, 3) / density);
  return density * temperature * (1 + erfc(density) * log1p(temperature));
}

__device__ double mesh::conductivity(double density, double temperature) {
  return pow(temperature, 2.5) / fmax(log(temperature / cbrt(density)), 2.0) + tanh(density);
}

void begin_step(Level<double> l) {
  for_each(l.box, [=] __device__(Cell c) { l.state(c) = fmax(l.state(c), 1e-12); });
  for_each(l.box, [=] __device__(Cell c) { l.work(c) = pressure(l.state(c), l.state(c, Energy)); });
  for_each(l.box, [=] __device__(Cell c) {
    l.state(c, MomentumZ) -= 9.81 * l.step * l.state(c);
    l.state(c, Energy) -= 9.81 * l.step * l.state(c, MomentumZ);
  });
  for_each(l.box, [=] __device__(Cell c) {
    double x = l.state(c, MomentumX), y = l.state(c, MomentumY);
    l.state(c, MomentumX) = x * cos(l.step) + y * sin(l.step);
    l.state(c, MomentumY) = y * cos(l.step) - x * sin(l.step);
  });
}

void end_step(Level<double> l) {
  for_each(l.box, [=] __device__(Cell c) {
    for (int n = 0; n < kConserved; ++n) l.state(c, n) = (l.state(c, n) + l.next(c, n)) / 2;
  });
  sum(l.box, l.work.data, [=] __device__(Cell c) { return l.state(c, Energy); });
}
