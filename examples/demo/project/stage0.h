#pragma once

#include "common.h"

namespace stage0 {

/// Reads lines of the form `name value`.
Settings readSettings(std::istream &in);
/// Filters the image in place, and returns a report on the result.
std::string run(Image<float> &image, const Settings &settings);

} // namespace stage0
