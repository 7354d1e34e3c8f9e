// A chain of reactions, whose length grows with the template's argument.
#include "../mesh.h"
using namespace mesh;

template <class T, int Extra> void react(Level<T> l) {
  constexpr int species = 3 + Extra;
  for_each(l.box, [=] __device__(Cell c) {
    T temperature = l.state(c, Energy) / l.state(c, Density);
    assert(temperature > 0);
    for (int s = 0; s < species; ++s)
      l.work(c, s) = pow(temperature, T(0.5) + s) * exp(-(s + 1) * 800 / temperature);
  });
  for_each(l.box, [=] __device__(Cell c) {
    T amount[species];
    for (int s = 0; s < species; ++s) amount[s] = l.state(c, kConserved + s);
    for (int round = 0; round < 20; ++round)
      for (int s = 1; s < species; ++s) {
        T moved = amount[s - 1] * -expm1(-l.work(c, s) * l.step);
        amount[s - 1] -= moved, amount[s] += moved;
      }
    for (int s = 0; s < species; ++s) l.next(c, kConserved + s) = amount[s];
  });
  for_each(l.box, [=] __device__(Cell c) {
    for (int s = 0; s < species; ++s)
      l.state(c, Energy) += s * (l.next(c, kConserved + s) - l.state(c, kConserved + s));
  });
}
INSTANTIATE(react)
