#pragma once

#include "messages/SourceMap.h"
#include "steps/Job.h"
#include "steps/Step.h"
#include "support/Scratch.h"
#include "toolchain/BackEndMessage.h"

#include <map>
#include <set>

namespace kerf {

/// What clang makes of one kind of message, at each of some places.
class Verdicts {
public:
  /// `option` is the flag for that kind, such as `-Wpass-failed`, or is empty if it has none. If a
  /// message would be an error, the error is `Declined`.
  static Expected<Verdicts> ask(const Job &job, const StepContext &context, const Scratch &scratch,
                                const SourceMap &map, llvm::StringRef option,
                                const std::set<Place> &places);

  bool isShown(const Place &place) const { return lines.contains(place); }
  /// Returns the line that clang prints for a message that is shown.
  std::string lineOf(const BackEndMessage &message, const Place &place) const;

  /// This follows the number of warnings in clang's last line, and is empty if it prints none.
  std::string countEnding;

private:
  std::map<Place, std::string> lines;
};

} // namespace kerf
