#pragma once

#include "compile/Circumstances.h"
#include "compile/Options.h"
#include "index/Index.h"
#include "target/Task.h"

#include <unordered_set>

namespace kerf {

/// Tells why the buckets of one module have missed the cache. Any thread may use it.
class MissExplainer {
public:
  /// `tools` is the digest of the toolchain's key.
  MissExplainer(History::Topic topic, const CompileOptions &options, llvm::StringRef tools,
                const Index &index);
  ~MissExplainer();

  /// Returns what the notes are to have of a request.
  static Record sketch(const TaskRequest &request);
  /// Notes a bucket for the next build, whether it was a hit or a miss.
  void note(Record sketch, std::string outline) const;
  /// Compares a request with the last build's buckets. `name` is that of the bucket.
  std::string explain(llvm::StringRef name, const TaskRequest &request) const;

private:
  struct Before;
  class Comparison;

  bool isKnownToRelease(llvm::StringRef name, Work work) const;

  History::Topic topic;
  const CompileOptions &options;
  Circumstances circumstances;
  /// These hash the names of all that the module defines.
  std::unordered_set<uint64_t> defined;
  std::vector<std::string> kernels;
  /// The last build's notes are read at the first miss.
  mutable std::once_flag isRead;
  mutable std::unique_ptr<Before> before;
};

/// Returns a reason without the kernels that it gives as users of what has changed. Buckets that
/// miss for one edit have that in common.
std::string gistOf(llvm::StringRef reason);

} // namespace kerf
