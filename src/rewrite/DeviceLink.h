#pragma once

#include "link/LinkInputs.h"
#include "rewrite/Surroundings.h"
#include "steps/Step.h"

namespace kerf {

/// Returns the step that links AMDGPU bitcode as lld would, but in cached buckets. Its value is the
/// output. `lld` starts the real one as an ELF linker. After an error, that may still be able to do
/// the link. The command and the inputs must outlive the step.
Step linkInBuckets(const LinkCommand &command, const LinkInputs &inputs,
                   std::vector<std::string> lld, const Surroundings &surroundings);

} // namespace kerf
