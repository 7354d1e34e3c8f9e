#pragma once

#include "index/Layout.h"
#include "plan/Groups.h"
#include "support/Error.h"

namespace kerf {

/// Lays out each group in a form that depends on nothing outside it, and checks that the groups and
/// the variables make up the whole module.
Expected<Layout> layOutGroups(const Index &index, const Target &target, const Grouping &grouping);

/// Lays out `Grouping::variables` as the only piece. Of the `Sharing::OnDemand` constants, it has
/// those whose names are `demanded`.
Layout layOutVariables(const Index &index, const Target &target, const Grouping &grouping,
                       const llvm::StringSet<> &demanded);

} // namespace kerf
