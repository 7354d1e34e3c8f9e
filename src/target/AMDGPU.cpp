// AMDGPU fixes a kernel's registers, scratch and LDS when its object is assembled, from what it can
// see there. A part that hides something from the back end still links, and then runs wrong.

#include "target/AMDGPU.h"

#include "target/CodeSize.h"
#include "target/Passes.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral printfTable = "llvm.printf.fmts";

StringRef kernelRunning(StringRef list) {
  return list == "llvm.global_ctors" ? "amdgcn.device.init" : "amdgcn.device.fini";
}

std::unique_ptr<TargetMachine> createMachine(const Triple &triple, StringRef cpu) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
  });
  std::string unused;
  return std::unique_ptr<TargetMachine>(
      TargetRegistry::lookupTarget(triple, unused)
          ->createTargetMachine(triple, cpu, "", TargetOptions(), std::nullopt));
}

/// A kernel lays out the LDS that it alone uses in the same way in any module. What a callee uses
/// is laid out for all kernels at once, from the whole call graph.
bool hasSharedUnloweredLds(const Index &index) {
  auto isUnlowered = [&](SymbolId symbol) {
    auto *variable = dyn_cast<GlobalVariable>(index[symbol].global);
    return variable && isWorkGroupMemory(*variable) && !variable->isAbsoluteSymbolRef();
  };
  return any_of(index.symbols, [&](const Symbol &symbol) {
    const Function *function = symbol.definedFunction();
    return function && !isKernel(*function) && any_of(symbol.addresses, isUnlowered);
  });
}

/// The back end inlines some calls, sees through internal aliases, and makes kernels that call the
/// constructors. Each changes which function calls which.
bool callGraphWillChange(const Program &program) {
  auto hasKernel = [&](const ListEntry &entry) {
    return entry.kind != ListKind::Constructors ||
           program.find(kernelRunning(program.index()[entry.list].name())) != noSymbol;
  };
  auto isInlinedOrResolved = [](const Symbol &symbol) {
    return symbol.inlinesCalls ||
           (isa<GlobalAlias>(symbol.global) && symbol.global->hasInternalLinkage());
  };
  return !all_of(program.index().listEntries, hasKernel) ||
         any_of(program.index().symbols, isInlinedOrResolved);
}

bool needsCallGraphPasses(const Program &program, Cut cut) {
  return hasSharedUnloweredLds(program.index()) ||
         (cut == Cut::Functions && callGraphWillChange(program));
}

/// The back end numbers the formats of OpenCL's printf from 1 in each module.
bool hasUnloweredPrintf(const Program &program) {
  SymbolId printf = program.find("printf");
  return printf != noSymbol && !program.index()[printf].isDefinition();
}

/// Whether code may read the address of the printf buffer, given a pointer that is `offset` bytes
/// into the kernel's hidden arguments.
bool mayReadPrintfBuffer(const Value &pointer, int64_t offset, int64_t slot,
                         const DataLayout &layout) {
  constexpr int64_t slotSize = 8;
  return any_of(pointer.users(), [&](const User *user) {
    if (auto *load = dyn_cast<LoadInst>(user)) {
      auto size = static_cast<int64_t>(layout.getTypeStoreSize(load->getType()).getKnownMinValue());
      return offset < slot + slotSize && slot < offset + size;
    }
    auto *address = dyn_cast<GEPOperator>(user);
    if (!address)
      return true;
    APInt step(layout.getIndexTypeSizeInBits(address->getType()), 0);
    if (address->accumulateConstantOffset(layout, step))
      return mayReadPrintfBuffer(*address, offset + step.getSExtValue(), slot, layout);
    // The device library picks a work-group's size from two small offsets in this way.
    auto *choice =
        address->getNumIndices() == 1 ? dyn_cast<SelectInst>(address->getOperand(1)) : nullptr;
    if (!choice || !address->getSourceElementType()->isIntegerTy(8))
      return true;
    return any_of(drop_begin(choice->operands()), [&](const Value *option) {
      auto *constant = dyn_cast<ConstantInt>(option);
      return !constant ||
             mayReadPrintfBuffer(*address, offset + constant->getSExtValue(), slot, layout);
    });
  });
}

bool mayUsePrintfBuffer(const Function &function) {
  auto *version = mdconst::extract_or_null<ConstantInt>(
      function.getParent()->getModuleFlag("amdhsa_code_object_version"));
  int64_t slot = version && version->getZExtValue() < 500 ? 24 : 72;
  return any_of(instructions(function), [&](const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    StringRef callee = call ? call->getCalledOperand()->getName() : "";
    return callee == "__printf_alloc" ||
           (callee == "llvm.amdgcn.implicitarg.ptr" &&
            mayReadPrintfBuffer(*call, 0, slot, function.getDataLayout()));
  });
}

class AMDGPU final : public Target {
public:
  AMDGPU(StringRef triple, StringRef cpu) : triple(triple), cpu(cpu) {
    copiesCallees = countsIndirectTargets = true;
    optimizesLocalCalls = tailCallsKeepConvention = true;
    uniqueMetadataName = printfTable;
  }

  // LDS has an address only within a kernel, and the back end finds the lowering's tables by name.
  bool isPerPart(const GlobalVariable &variable) const override {
    return Target::isPerPart(variable) || isWorkGroupMemory(variable) ||
           (variable.hasLocalLinkage() && variable.getName().starts_with("llvm.amdgcn."));
  }

  bool foldsValueOf(const Symbol &symbol) const override {
    constexpr uint64_t largestWorthRepeating = 4096;
    auto *variable = dyn_cast<GlobalVariable>(symbol.global);
    return variable && symbol.loadedDirectly && variable->isConstant() &&
           variable->hasDefinitiveInitializer() && symbol.addresses.empty() &&
           variable->getDataLayout().getTypeAllocSize(variable->getValueType()) <=
               largestWorthRepeating;
  }

  bool needsLowering(const Program &program, Cut cut) const override {
    return triple.isAMDGCN() && (hasUnloweredPrintf(program) || needsCallGraphPasses(program, cut));
  }

  Error lower(const Program &program, Cut cut, Module &module) const override {
    // In the back end's order. What comes before the LDS pass changes the call graph that it reads.
    std::string passes = "amdgpu-printf-runtime-binding";
    if (needsCallGraphPasses(program, cut))
      passes += ",amdgpu-lower-ctor-dtor,amdgpu-always-inline,always-inline,"
#if LLVM_VERSION_MAJOR >= 22
                "amdgpu-lower-exec-sync,"
#endif
                "amdgpu-sw-lower-lds,amdgpu-lower-module-lds";
    std::unique_ptr<TargetMachine> machine = createMachine(triple, cpu);
    module.setDataLayout(machine->createDataLayout());
    if (module.getTargetTriple().empty())
      module.setTargetTriple(triple);
    return runPasses(module, passes, machine.get());
  }

  StringRef kernelOfList(StringRef list) const override { return kernelRunning(list); }

  // The runtime refuses a second table, and gives a buffer only to the kernels of an object with
  // one.
  Symbols uniqueMetadataUsers(const Program &program) const override {
    Symbols users;
    if (program.module().getNamedMetadata(printfTable))
      for (SymbolId id : program.index().ids())
        if (const Function *function = program.index()[id].definedFunction())
          if (mayUsePrintfBuffer(*function))
            users.push_back(id);
    return users;
  }

private:
  CostFunction makeCostFunction() const override {
    return [machine = std::shared_ptr(createMachine(triple, cpu))](const Function &function) {
      return codeSize(function, machine->getTargetTransformInfo(function));
    };
  }

  Triple triple;
  std::string cpu;
};

} // namespace

std::unique_ptr<Target> createAMDGPUTarget(StringRef triple, StringRef cpu) {
  return std::make_unique<AMDGPU>(triple, cpu);
}

std::string amdgpuDataLayout(StringRef triple) {
  return createMachine(Triple(triple), "")->createDataLayout().getStringRepresentation();
}

} // namespace kerf
