#include "target/Target.h"

#include "ir/CodeSize.h"
#include "target/amdgpu/Rules.h"
#include "target/nvptx/Rules.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetTransformInfo.h"

using namespace llvm;

namespace kerf {

std::unique_ptr<Target> Target::create(StringRef triple, StringRef cpu) {
  if (Triple(triple).isAMDGPU())
    return createAMDGPUTarget(triple, cpu);

  if (Triple(triple).isNVPTX())
    return createNVPTXTarget();
  auto target = std::make_unique<Target>();
  // By its text: LLVM does not know Intel's architectures, such as spir64_gen.
  target->copiesCallees = triple.starts_with("spir");
  return target;
}

bool Target::isPerPiece(const GlobalVariable &variable) const {
  return variable.hasAvailableExternallyLinkage() ||
         (variable.hasLocalLinkage() && variable.getSection() == "llvm.metadata");
}

std::string Target::externalName(const Twine &wanted) const {
  std::string name = wanted.str();
  // The assembler would take ".L..." for a temporary.
  if (name.starts_with(".L"))
    name.erase(0, 1);
  if (plainSeparator)
    std::ranges::replace_if(
        name, [](char character) { return !isAlnum(character) && character != '$'; },
        plainSeparator);
  return name;
}

Target::CostFunction Target::makeCostFunction() const {
  return [](const Function &function) {
    return codeSize(function, TargetTransformInfo(function.getDataLayout()));
  };
}

std::vector<Weight> Target::weigh(NativeProgram &program) const {
  std::vector<Weight> weights(program.index().symbols.size());
  std::vector<CostFunction> costOf(program.threads());
  program.forEachFunction([&](SymbolId id, Function &function, unsigned thread) {
    if (!costOf[thread])
      costOf[thread] = makeCostFunction();
    weights[id] = {costOf[thread](function), program.index()[id].instructions};
  });
  return weights;
}

bool isEntryPoint(const Function &function) {
  return isKernel(function) ||
         is_contained({CallingConv::AMDGPU_VS, CallingConv::AMDGPU_GS, CallingConv::AMDGPU_PS,
                       CallingConv::AMDGPU_CS, CallingConv::AMDGPU_ES, CallingConv::AMDGPU_HS,
                       CallingConv::AMDGPU_LS},
                      function.getCallingConv());
}

bool isWorkGroupMemory(const GlobalVariable &variable) {
  // AMDGPU, NVPTX and SPIR agree on the number.
  return variable.getAddressSpace() == 3;
}

std::optional<std::string> defaultDataLayout(StringRef triple) {
  if (!Triple(triple).isAMDGPU())
    return std::nullopt;
  return amdgpuDataLayout(triple);
}

} // namespace kerf
