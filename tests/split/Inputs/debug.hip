// Kernels whose debug info refers to types, variables and other globals in many ways.

#define DEVICE __attribute__((device, noinline))
#define KERNEL extern "C" __attribute__((global)) void

struct OnlyFirst {
  int field;
};
struct OnlySecond {
  float member;
};
enum Colour { red, green };

namespace library {
DEVICE int imported(int);
}
using library::imported;

__attribute__((device)) int firstGlobal;
__attribute__((device)) int secondGlobal;
__attribute__((device)) int pointee;

static DEVICE int count() {
  static int staticLocal;
  return ++staticLocal;
}

template <int *Address> DEVICE int named(int value) { return value + 1; }
template <int (*Function)()> DEVICE int namedFunction(int value) { return value + 2; }

KERNEL first(OnlyFirst *argument) {
  int firstLocal = count() + green;
  firstGlobal = argument->field + firstLocal;
}

KERNEL second(OnlySecond *argument) {
  int *recorded = &pointee;
  secondGlobal = named<&firstGlobal>(argument->member) + namedFunction<count>(argument->member);
}

KERNEL third(int *out) { *out = count() + pointee; }
