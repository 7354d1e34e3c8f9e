// AMDGPU fixes a kernel's registers, scratch and LDS when its object is assembled, from what it can
// see there. A part that hides something from the back end still links, and then runs wrong.

#include "target/amdgpu/Rules.h"

#include "ir/CodeSize.h"
#include "ir/Passes.h"
#include "target/amdgpu/ModulePasses.h"

#include "llvm/ADT/StringExtras.h"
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

bool holdsNamedBarrier(const Type &type) {
  return type.isTargetExtTy() ||
         any_of(type.subtypes(), [](const Type *inner) { return holdsNamedBarrier(*inner); });
}

/// A kernel lays out the LDS that it alone uses in the same way in any module. What a callee uses
/// is laid out for all kernels at once, from the whole call graph. So are named barriers, and all
/// LDS under ASan, whose lowering also adds calls. A function that uses GDS is inlined.
bool hasSharedUnloweredLds(const NativeProgram &program) {
  constexpr unsigned gds = 2;
  const Index &index = program.index();
  bool hasAsan = program.module().getModuleFlag("nosanitize_address");
  return any_of(index.symbols, [&](const Symbol &symbol) {
    const Function *function = symbol.definedFunction();
    return function && any_of(symbol.addresses, [&](SymbolId used) {
             auto *variable = dyn_cast<GlobalVariable>(index[used].global);
             if (!variable || variable->isAbsoluteSymbolRef())
               return false;
             if (!isWorkGroupMemory(*variable))
               return variable->getAddressSpace() == gds && !isKernel(*function);
             return hasAsan || !isKernel(*function) || holdsNamedBarrier(*variable->getValueType());
           });
  });
}

/// The back end exports the handle of an enqueued block, and the kernel that goes with it.
bool hasRuntimeHandles(const Index &index) {
  return any_of(index.symbols, [](const Symbol &symbol) {
    return symbol.global->getSection() == ".amdgpu.kernel.runtime.handle";
  });
}

/// The back end inlines some calls, sees through internal aliases, and makes kernels that call the
/// constructors. Each changes which function calls which.
bool callGraphWillChange(const NativeProgram &program) {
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

/// The back end numbers the formats of OpenCL's printf from 1 in each module.
bool hasUnloweredPrintf(const NativeProgram &program) {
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
    optimizesLocalCalls = tailCallsKeepConvention = seesVariables = true;
    uniqueMetadataName = printfTable;
  }

  // LDS has an address only within a kernel, and the back end finds the lowering's tables by name.
  bool isPerPiece(const GlobalVariable &variable) const override {
    return Target::isPerPiece(variable) || isWorkGroupMemory(variable) ||
           (variable.hasLocalLinkage() && variable.isConstant() &&
            variable.getName().starts_with("llvm.amdgcn."));
  }

  bool needsLowering(const NativeProgram &program, Cut cut) const override {
    return triple.isAMDGCN() && (hasUnloweredPrintf(program) || hasSharedUnloweredLds(program) ||
                                 hasRuntimeHandles(program.index()) ||
                                 (cut == Cut::Functions && callGraphWillChange(program)));
  }

  Error lower(Module &module) const override {
    std::unique_ptr<TargetMachine> machine = createMachine(triple, cpu);
    module.setDataLayout(machine->createDataLayout());
    if (module.getTargetTriple().empty())
      module.setTargetTriple(triple);
    return reportingErrors(module,
                           [&] { return runModulePasses(module, *machine, Processor::Open); });
  }

  // The processor is not known yet. What every kernel asks for, it can be taken to have.
  std::vector<bool> findRemovableFunctions(const Index &index) const override {
    auto featuresOf = [](const Function &function) {
      return split(function.getFnAttribute("target-features").getValueAsString(), ',');
    };
    StringMap<size_t> askedFor;
    size_t kernels = 0;
    for (const Symbol &symbol : index.symbols) {
      if (const Function *function = symbol.definedFunction(); function && isKernel(*function)) {
        ++kernels;
        for (StringRef feature : featuresOf(*function))
          ++askedFor[feature];
      }
    }
    std::vector<bool> removable;
    for (const Symbol &symbol : index.symbols) {
      const Function *function = symbol.addressTaken ? symbol.definedFunction() : nullptr;
      removable.push_back(function && any_of(featuresOf(*function), [&](StringRef feature) {
                            return feature.starts_with("+") && askedFor.lookup(feature) < kernels;
                          }));
    }
    return removable;
  }

  StringRef kernelOfList(StringRef list) const override { return kernelRunning(list); }

  // The runtime refuses a second table, and gives a buffer only to the kernels of an object with
  // one.
  Symbols uniqueMetadataUsers(const NativeProgram &program) const override {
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
