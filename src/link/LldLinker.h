#pragma once

#include "compile/Pipeline.h"
#include "link/DeviceLink.h"
#include "process/Process.h"

#include "llvm/ADT/StringSet.h"

namespace kerf {

/// lld has failed as it would have without kerf. The linker's outcome has its status and messages.
struct LldFailed : llvm::ErrorInfo<LldFailed, llvm::StringError> {
  LldFailed() : ErrorInfo("lld failed", llvm::inconvertibleErrorCode()) {}

  inline static char ID;
};

/// Has the real lld resolve a link's inputs, and link the object that kerf makes of them.
class LldLinker final : public Linker {
public:
  LldLinker(const LinkCommand &command, const LinkInputs &inputs, const DeviceLinkOptions &options,
            const Scratch &scratch, Services &services)
      : command(command), inputs(inputs), options(options), scratch(scratch), services(services) {}

  /// Runs lld for the first time. This needs nothing that the toolchain's probe finds out.
  Error resolveInputs();
  Expected<ResolvedModule> resolve() override { return std::move(resolved); }
  Error examine(const Index &index) override;
  void warn(llvm::StringRef warning) override;
  Error link(std::vector<std::string> compiled) override;

  LinkOutcome outcome;

private:
  std::vector<std::string> usersArguments() const;
  Expected<ProcessResult> runLld(std::vector<std::string> arguments);
  std::string withUsersNames(std::string text) const;
  Error takeObject(llvm::StringRef name, llvm::StringRef bytes);
  Error takeTracedInputs(llvm::StringRef trace, Visibilities &visibilities);
  Error checkLateReferences(llvm::StringRef object) const;
  Error confirmFailure(llvm::StringRef messages);
  Error collectSideFiles();

  const LinkCommand &command;
  const LinkInputs &inputs;
  const DeviceLinkOptions &options;
  const Scratch &scratch;
  Services &services;

  std::string module, moduleName;
  ResolvedModule resolved;
  /// The second run gets these in place of the arguments that it does not keep.
  std::vector<std::string> objects;
  /// These are the copies of archives' members, each with the name that lld gives the member.
  std::vector<std::pair<std::string, std::string>> copies;
  llvm::StringSet<> taken;
};

} // namespace kerf
