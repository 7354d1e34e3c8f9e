#pragma once

#include "target/BackEnd.h"

namespace kerf {

std::unique_ptr<BackEnd> createAMDGPUBackEnd(std::vector<std::string> tools);

} // namespace kerf
