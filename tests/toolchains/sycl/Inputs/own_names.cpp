#include <sycl/sycl.hpp>

#define NUMBER 1

static constexpr sycl::specialization_id<int> hundreds{100 * NUMBER};
static sycl::ext::oneapi::experimental::device_global<int> total;

template <int> struct Add;

// Adds to the file's own total, and returns that with the file's own constant.
template <int number> int part(int amount) {
  static sycl::queue q;
  int *result = sycl::malloc_shared<int>(1, q);
  q.submit([&](sycl::handler &handler) {
     handler.single_task<Add<number>>([=](sycl::kernel_handler kernel) {
       total.get() += amount;
       *result = total + kernel.get_specialization_constant<hundreds>();
     });
   }).wait();
  q.parallel_for(sycl::range<1>(1), [=](sycl::id<1> i) { result[i] += 0; }).wait();
  return *result;
}
template int part<NUMBER>(int);
