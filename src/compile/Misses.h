#pragma once

#include "compile/Options.h"
#include "index/Program.h"
#include "store/Cache.h"
#include "store/Key.h"
#include "target/Task.h"

namespace kerf {

/// Tells why a task missed the cache. A key is one hash, so a miss alone says nothing. For each
/// task that is run, this leaves a note under its name, with a hash of each thing in its key.
class MissExplainer {
public:
  MissExplainer(Cache &cache, const CompileOptions &options, llvm::StringRef tools);

  /// Compares with the last task of that name, and replaces its note. Any thread may call this.
  std::string explain(llvm::StringRef name, const TaskRequest &request, const Renaming &renaming,
                      const Aspects &aspects) const;

private:
  Cache &cache;
  Key topic{"last unit"};
  /// These are the first fields of every note.
  Record surroundings;
};

} // namespace kerf
