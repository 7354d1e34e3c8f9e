#include "tools/SearchFlags.h"

using namespace llvm;

namespace kerf {

SearchFlags::SearchFlags(StringRef prefix)
    : maxDepth(names.save(prefix + "max-depth"), cl::init(SearchOptions().maxDepth),
               cl::desc("How often the search may branch (default 8, at most 16)")),
      largeThreshold(
          names.save(prefix + "large-threshold"), cl::init(SearchOptions().largeThreshold),
          cl::desc("A cluster is large above this many even shares (default 2; 0: never)")),
      mergeThreshold(names.save(prefix + "merge-threshold"),
                     cl::init(SearchOptions().mergeThreshold),
                     cl::desc("A large cluster joins a part with this much of it (default 0.7)")),
      noExternalizeGlobals(names.save(prefix + "no-externalize-globals"),
                           cl::desc("Copy local variables to the parts that use them")),
      noExternalizeAddressTaken(names.save(prefix + "no-externalize-address-taken"),
                                cl::desc("Let the search copy address-taken local functions")) {}

} // namespace kerf
