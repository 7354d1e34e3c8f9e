#include <sycl/sycl.hpp>

int main() {
  sycl::queue q;
  int *p = sycl::malloc_shared<int>(2, q);
  q.single_task<class First>([=] { p[0] = 1; });
  q.single_task<class Second>([=] { p[1] = 2; });
  q.wait();
  return !(p[0] == 1 && p[1] == 2);
}
