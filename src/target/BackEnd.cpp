#include "target/BackEnd.h"

#include "target/amdgpu/CodeObjects.h"
#include "target/nvptx/Cubins.h"

using namespace llvm;

namespace kerf {

static bool isCudaProcessor(StringRef cpu) { return cpu.starts_with("sm_"); }

SmallVector<StringRef, 2> BackEnd::toolNames(StringRef cpu) {
  if (isCudaProcessor(cpu))
    return {"ptxas", "nvlink"};
  return {"ld.lld"};
}

std::unique_ptr<BackEnd> BackEnd::create(StringRef cpu, std::vector<std::string> tools) {
  return isCudaProcessor(cpu) ? createNVPTXBackEnd(std::move(tools))
                              : createAMDGPUBackEnd(std::move(tools));
}

} // namespace kerf
