#include <map>
#include <string>
#include <sycl/queue.hpp>

struct Weights {
  float first_weight;
};

struct Owner {
  using Number = float;
  std::map<std::string, std::string> only_on_the_host;
  sycl::queue queue;

  void apply(Weights *w) {
    queue.single_task<class Apply>([=] {
      Number n = w->first_weight;
      w->first_weight = n + n;
    });
  }
};

void apply(Owner &owner, Weights *w) { owner.apply(w); }
