#pragma once

#include "target/Task.h"
#include "text/TextModule.h"

namespace kerf {

Aspects findAspects(const TextModule &piece);

} // namespace kerf
