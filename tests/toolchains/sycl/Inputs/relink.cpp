#include <cstdio>
#include <sycl/sycl.hpp>

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  int *p = sycl::malloc_shared<int>(3, q);
  q.single_task<class First>([=] { p[0] = 1; });
  q.single_task<class Edited>([=] { p[1] = p[0] + 20; });
  q.single_task<class Last>([=] {
    const int primes[] = {2, 3, 5, 7};
    p[2] = primes[p[0]];
  });
  q.wait();
  std::printf("%d %d %d\n", p[0], p[1], p[2]);
}
