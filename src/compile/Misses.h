#pragma once

#include "compile/Options.h"
#include "plan/UnitLayout.h"

namespace kerf {

/// Tells why a unit missed the cache. A key is one hash, so a miss alone says nothing; for each
/// unit that is compiled, this leaves a note under its name, with a hash of each thing in its key.
class MissExplainer {
public:
  MissExplainer(Cache &cache, const CodegenOptions &options, llvm::StringRef assembler);

  /// Compares with the last unit of that name, and replaces its note. From any thread.
  std::string explain(llvm::StringRef name, const TaskRequest &request,
                      const UnitModule &module) const;

private:
  Cache &cache;
  Key topic{"last unit"};
  /// The first fields of every note.
  Record surroundings;
};

} // namespace kerf
