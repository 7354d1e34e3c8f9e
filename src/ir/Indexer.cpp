#include "ir/Indexer.h"

#include "index/Layout.h"
#include "ir/References.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace kerf {

/// Whether code may read the address of the printf buffer, given a pointer that is `offset` bytes
/// into the kernel's hidden arguments.
static bool mayReadPrintfBuffer(const Value &pointer, int64_t offset, int64_t slot,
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

/// Returns whether an AMDGPU function may use the buffer that the runtime gives to the kernels of
/// an object with a printf table.
static bool mayUsePrintfBuffer(const Function &function) {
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

static_assert(to_underlying(Linkage::Internal) == GlobalValue::InternalLinkage &&
              to_underlying(Linkage::Common) == GlobalValue::CommonLinkage &&
              to_underlying(Visibility::Protected) == GlobalValue::ProtectedVisibility);

bool isKernel(const Function &function) {
  return is_contained(
      {CallingConv::SPIR_KERNEL, CallingConv::AMDGPU_KERNEL, CallingConv::PTX_Kernel},
      function.getCallingConv());
}

/// Returns whether a runtime starts the function: it is a kernel, or an AMDGPU shader.
static bool isEntryPoint(const Function &function) {
  return isKernel(function) ||
         is_contained({CallingConv::AMDGPU_VS, CallingConv::AMDGPU_GS, CallingConv::AMDGPU_PS,
                       CallingConv::AMDGPU_CS, CallingConv::AMDGPU_ES, CallingConv::AMDGPU_HS,
                       CallingConv::AMDGPU_LS},
                      function.getCallingConv());
}

ListKind listKindOf(const GlobalValue &global) {
  return global.hasAppendingLinkage() && !global.isDeclaration() ? listKindOf(global.getName())
                                                                 : ListKind::None;
}

static bool holdsNamedBarrier(const Type &type) {
  return type.isTargetExtTy() ||
         any_of(type.subtypes(), [](const Type *inner) { return holdsNamedBarrier(*inner); });
}

static void describeVariable(const GlobalVariable &variable, Symbol &symbol) {
  symbol.kind = SymbolKind::Variable;
  symbol.addressSpace = variable.getAddressSpace();
  symbol.isConstant = variable.isConstant();
  symbol.isExternallyInitialized = variable.isExternallyInitialized();
  symbol.hasAbsoluteAddress = variable.isAbsoluteSymbolRef();
  symbol.holdsNamedBarrier =
      symbol.isWorkGroupMemory() && holdsNamedBarrier(*variable.getValueType());
  if (variable.isDeclaration())
    return;
  if (variable.getValueType()->isSized())
    symbol.bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  symbol.hasBlankValue = isa<ConstantAggregateZero, UndefValue>(variable.getInitializer());
  SmallVector<DIGlobalVariableExpression *, 1> expressions;
  variable.getDebugInfo(expressions);
  symbol.isStaticLocal = any_of(expressions, [](const DIGlobalVariableExpression *expression) {
    return isa_and_nonnull<DILocalScope>(expression->getVariable()->getScope());
  });
}

void Indexer::describeFunction(const Function &function, Symbol &symbol) {
  symbol.kind = SymbolKind::Function;
  if (symbol.isDefinition && isEntryPoint(function))
    symbol.entry = isKernel(function) ? EntryKind::Kernel : EntryKind::Shader;
  symbol.isNoInline = function.hasFnAttribute(Attribute::NoInline);
  symbol.isNoRecurse = function.doesNotRecurse();
  symbol.sanitizesAddresses = function.hasFnAttribute(Attribute::SanitizeAddress);

  AttributeSet attributes = function.getAttributes().getFnAttrs();
  auto [known, isNew] = attributeSets.try_emplace(attributes, index.attributeSets.size());
  symbol.attributes = known->second;
  if (!isNew)
    return;
  StringMap<std::string> &set = index.attributeSets.emplace_back();
  for (Attribute attribute : attributes)
    if (attribute.isStringAttribute())
      set[attribute.getKindAsString()] = attribute.getValueAsString();
}

static void describeGlobal(const GlobalValue &global, Symbol &symbol) {
  symbol.linkage = static_cast<Linkage>(global.getLinkage());
  symbol.visibility = static_cast<Visibility>(global.getVisibility());
  symbol.isInterposable = global.isInterposable();
  symbol.isExact = global.isDefinitionExact();
  symbol.name = global.getName();
  if (const Comdat *comdat = global.getComdat())
    symbol.comdat = comdat->getName();
  symbol.section = global.getSection();
  symbol.list = listKindOf(global);
  symbol.isDefinition = !global.isDeclaration();
  symbol.hasUnnamedAddress = global.hasAtLeastLocalUnnamedAddr();
  symbol.hasFunctionType = global.getValueType()->isFunctionTy();
  if (auto *alias = dyn_cast<GlobalAlias>(&global)) {
    symbol.kind = SymbolKind::Alias;
    symbol.isPlainAlias = isa<GlobalValue>(alias->getAliasee());
  } else if (isa<GlobalIFunc>(global)) {
    symbol.kind = SymbolKind::IFunc;
  }
}

void Indexer::describeModule(const Module &module) {
  index.triple = module.getTargetTriple();
  index.privatePrefix = module.getDataLayout().getPrivateGlobalPrefix();
  index.assembly = module.getModuleInlineAsm();
  for (const NamedMDNode &named : module.named_metadata())
    index.namedMetadata.insert(named.getName());
  SmallVector<Module::ModuleFlagEntry> flags;
  module.getModuleFlagsMetadata(flags);
  for (const Module::ModuleFlagEntry &flag : flags)
    index.moduleFlags.insert(flag.Key->getString());
  for (const Function &function : module)
    if (function.isIntrinsic())
      index.intrinsics.insert(function.getName());
}

void Indexer::addFunction(SymbolId function, Workspace &workspace) {
  Symbol &symbol = index.symbols[function];
  scanReferences(function, workspace, symbol);
  symbol.mayUsePrintfBuffer = workspace.module().getNamedMetadata(printfTableName) &&
                              mayUsePrintfBuffer(cast<Function>(workspace.global(function)));
}

void Indexer::addList(SymbolId list, Workspace &workspace) {
  auto &variable = cast<GlobalVariable>(workspace.global(list));
  ListKind kind = listKindOf(variable);
  for (auto [position, operand] : enumerate(variable.getInitializer()->operands())) {
    auto *value = cast<Constant>(operand);
    ListEntry entry{list, static_cast<uint32_t>(position), kind, noSymbol, {}};
    forEachGlobal(
        *value, [&](GlobalValue &global) { entry.symbols.push_back(workspace.symbolOf(global)); });
    normalize(entry.symbols);

    if (kind != ListKind::Used)
      value = value->getAggregateElement(kind == ListKind::Constructors ? 1U : 0U);
    if (auto *subject = value ? dyn_cast<GlobalValue>(value->stripPointerCasts()) : nullptr)
      entry.subject = workspace.symbolOf(*subject);

    index.listEntries.push_back(std::move(entry));
  }
}

/// An entry such as `!{ptr @kernel, !"uses", ptr @texture}` belongs to its first global.
void Indexer::addNamedMetadata(Workspace &workspace) {
  for (const NamedMDNode &named : workspace.module().named_metadata()) {
    for (const MDNode *entry : named.operands()) {
      Symbols symbols;
      forEachGlobal(*entry, [&](GlobalValue &global) {
        if (SymbolId symbol = workspace.symbolOf(global); symbol != noSymbol)
          symbols.push_back(symbol);
      });
      if (symbols.size() > 1)
        append_range(index.symbols[symbols.front()].mentions, drop_begin(symbols));
    }
  }
}

Index Indexer::finish(Workspace &workspace) {
  describeModule(workspace.module());
  for (SymbolId id : index.ids()) {
    Symbol &symbol = index.symbols[id];
    const GlobalValue &global = workspace.global(id);
    describeGlobal(global, symbol);
    if (auto *variable = dyn_cast<GlobalVariable>(&global))
      describeVariable(*variable, symbol);
    else if (auto *function = dyn_cast<Function>(&global))
      describeFunction(*function, symbol);
    if (symbol.isList())
      addList(id, workspace);
    else if (!symbol.hasBody())
      scanReferences(id, workspace, symbol);
  }
  addNamedMetadata(workspace);
  completeIndex(index);
  return std::move(index);
}

} // namespace kerf
