#include "target/Target.h"

#include "target/amdgpu/Rules.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

static std::unique_ptr<Target> createNVPTXTarget() {
  auto target = std::make_unique<Target>();
  target->copiesCallees = target->optimizesLocalCalls = target->joinsCopies = true;
  target->plainSeparator = '_';
  return target;
}

std::unique_ptr<Target> Target::create(const Triple &triple) {
  if (triple.isAMDGPU())
    return createAMDGPUTarget(triple);
  if (triple.isNVPTX())
    return createNVPTXTarget();
  auto target = std::make_unique<Target>();
  // SPIR is told by its text, since LLVM does not know Intel's architectures, such as spir64_gen.
  target->copiesCallees = triple.str().starts_with("spir");
  return target;
}

std::vector<Constraint> Target::findConstraints(const Index &index) const {
  std::vector<Constraint> constraints = findCommonConstraints(index);
  addConstraints(index, constraints);
  return constraints;
}

bool Target::isPerPiece(const Symbol &variable) const {
  return variable.isVariable() && (variable.linkage == Linkage::AvailableExternally ||
                                   (variable.isLocal() && variable.section == "llvm.metadata"));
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

} // namespace kerf
