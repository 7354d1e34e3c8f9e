// What a command says and does about KERF_CHECK, beside the steps that compare.

#pragma once

#include "driver/Glance.h"
#include "tools/Tool.h"

namespace kerf {

/// Ends the command if `error` is a failed check, and leaves none of its outputs. Returns any
/// other.
Error exitIfCheckFailed(Tool &tool, Error error);

/// Says why there is nothing to compare, if the user wants a check.
void noteUnchecked(const Settings &settings, llvm::StringRef subject, const llvm::Twine &reason);

/// Does the same for a command that is about to run unchanged, and sees to it that any kerf which
/// the command starts makes its own check.
void checkUnchanged(const Settings &settings, const Glance &glance, llvm::StringRef reason);

} // namespace kerf
