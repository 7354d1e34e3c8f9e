#pragma once

#include "support/Error.h"

namespace kerf {

/// Does, with kerf's own LLVM, the job that `runBackEnd` has left in `folder`. Returns
/// the warnings and remarks, as lld would print them. It sets LLVM's global options, and an error
/// in the back end may end the process, so each job needs a process of its own.
Expected<std::string> serveOwnToolchain(llvm::StringRef folder);

} // namespace kerf
