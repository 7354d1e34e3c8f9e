#include <sycl/sycl.hpp>

int main() {
  sycl::queue().single_task([] {}).wait();
}
