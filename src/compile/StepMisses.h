// Tells why a whole command, or the host's back end, has missed the cache.

#pragma once

#include "compile/Circumstances.h"
#include "steps/Step.h"

namespace kerf {

/// What a whole command has turned out to depend on.
struct CommandInputs {
  Circumstances circumstances;
  /// These are pairs of a name, as the user knows it, and a hash of the contents.
  std::vector<std::pair<std::string, std::string>> files;
};

/// Has `step`, which contains all the others of a command, keep the history. After a miss it saves
/// the notes and tells what has changed. After a hit it makes that entry's notes the last ones.
/// `what` names the command in that sentence.
void explainCommand(Step &step, const History::Topic &topic, std::string what,
                    std::function<CommandInputs(const Step &)> findInputs);

/// Notes the host's module, and has the step of its back end tell why it ran. clang has derived
/// `unitId` from the command line.
void explainHost(Step &step, const History::Topic &topic, const Circumstances &circumstances,
                 llvm::StringRef module, llvm::StringRef unitId);

} // namespace kerf
