#pragma once

#include "target/BackEnd.h"

namespace kerf {

std::unique_ptr<BackEnd> createNVPTXBackEnd();

} // namespace kerf
