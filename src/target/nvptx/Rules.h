#pragma once

#include "target/Target.h"

namespace kerf {

std::unique_ptr<Target> createNVPTXTarget();

} // namespace kerf
