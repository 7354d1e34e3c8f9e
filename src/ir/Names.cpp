#include "ir/Names.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace kerf {

void renumber(ArrayRef<GlobalValue *> globals, function_ref<StringRef(StringRef)> stemOf) {
  SmallVector<std::string> stems;
  for (GlobalValue *global : globals) {
    stems.push_back(stemOf(global->getName()).str());
    global->setName("");
  }
  for (auto [global, stem] : zip_equal(globals, stems))
    global->setName(stem);
}

bool hasAssembly(const Module &module) {
  auto isAssembly = [](const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    auto *assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    return assembly && !StringRef(assembly->getAsmString()).empty();
  };
  return !module.getModuleInlineAsm().empty() || any_of(module, [&](const Function &function) {
    return any_of(instructions(function), isAssembly);
  });
}

} // namespace kerf
