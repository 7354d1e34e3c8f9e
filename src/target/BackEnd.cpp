#include "target/BackEnd.h"

#include "target/amdgpu/CodeObjects.h"
#include "target/nvptx/Cubins.h"

using namespace llvm;

namespace kerf {

static bool isCudaProcessor(StringRef cpu) { return cpu.starts_with("sm_"); }

StringRef BackEnd::linkerName(StringRef cpu) { return isCudaProcessor(cpu) ? "ptxas" : "ld.lld"; }

std::unique_ptr<BackEnd> BackEnd::create(StringRef cpu) {
  return isCudaProcessor(cpu) ? createNVPTXBackEnd() : createAMDGPUBackEnd();
}

} // namespace kerf
