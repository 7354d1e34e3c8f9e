#include "target/nvptx/Rules.h"

namespace kerf {

std::unique_ptr<Target> createNVPTXTarget() {
  auto target = std::make_unique<Target>();
  target->copiesCallees = target->optimizesLocalCalls = true;
  target->plainSeparator = '_';
  return target;
}

} // namespace kerf
