#pragma once

#include "plan/Groups.h"

namespace kerf {

/// Joins the groups of an unoptimized module into buckets of about `size` instructions, counted as
/// they will be after inlining. With `mayGrow` the buckets are made larger, or one, as far as
/// their copies would cost more than they gain. Instances of templates then get buckets of their
/// own, if that adds little.
void packUnoptimized(const Index &index, Grouping &grouping, uint64_t size, bool mayGrow);

} // namespace kerf
