#pragma once

#include "link/LinkInputs.h"
#include "process/Process.h"
#include "steps/Step.h"
#include "support/Scratch.h"
#include "target/BackEnd.h"

namespace kerf {

/// Has the real lld resolve a link's inputs, and link the object that kerf makes of them. If lld
/// fails as it would have without kerf, that is no error here, but the status of the `result`.
class LldRuns {
public:
  /// `lld` starts the real lld as an ELF linker.
  LldRuns(const LinkCommand &command, const LinkInputs &inputs, std::vector<std::string> lld,
          const Scratch &scratch)
      : command(command), inputs(inputs), lld(std::move(lld)), scratch(scratch) {}

  /// Runs lld for the first time. This needs nothing that the toolchain's probe finds out.
  Error resolve(bool dumpsText, Visibilities &visibilities);
  /// Passes on to the user a warning of the back end's.
  void warn(llvm::StringRef warning);
  Error link(std::string object);

  /// `resolve` gives the module, and its text if lld has written that.
  std::string module, text;
  /// This has lld's messages and, in the end, the code object.
  Result result;
  /// These are the paths and contents of further files to write.
  std::vector<std::pair<std::string, std::string>> sideFiles;

private:
  std::vector<std::string> usersArguments() const;
  Expected<ProcessResult> runLld(std::vector<std::string> arguments);
  std::string withUsersNames(std::string printed) const;
  Error takeObject(llvm::StringRef name, llvm::StringRef bytes);
  Error takeTracedInputs(llvm::StringRef trace, Visibilities &visibilities);
  Error checkLateReferences(llvm::StringRef object) const;
  Error confirmFailure(llvm::StringRef messages);
  Error collectSideFiles();

  const LinkCommand &command;
  const LinkInputs &inputs;
  std::vector<std::string> lld;
  const Scratch &scratch;

  /// The second run gets these in place of the arguments that it does not keep.
  std::vector<std::string> objects;
  /// These are the copies of archives' members, each with the name that lld gives the member.
  std::vector<std::pair<std::string, std::string>> copies;
  llvm::StringSet<> taken;
};

} // namespace kerf
