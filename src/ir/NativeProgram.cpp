#include "ir/NativeProgram.h"

#include "ir/PieceExtractor.h"
#include "ir/Readers.h"
#include "support/Limits.h"
#include "support/Threads.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

#include <set>

#include <atomic>

using namespace llvm;

namespace kerf {
namespace {

/// Checks that types and constants are nested no deeper than `maxNesting`. It measures each only
/// once.
class NestingCheck {
public:
  /// Checks everything in the module except the functions' bodies.
  bool accepts(const Module &module);
  bool accepts(const Function &function);

private:
  /// These return a nesting depth. They stop measuring, and return more than `room`, once it
  /// exceeds `room`.
  unsigned heightOf(const Type &type, unsigned room);
  unsigned heightOf(const Constant &constant, unsigned room);
  template <class Node, class Range> unsigned measure(const Node &node, Range inner, unsigned room);
  bool accepts(const Type &type);
  bool accepts(const Value &value);

  DenseMap<const void *, unsigned> heights;
};

template <class Node, class Range>
unsigned NestingCheck::measure(const Node &node, Range inner, unsigned room) {
  if (auto known = heights.find(&node); known != heights.end())
    return known->second;
  if (room == 0)
    return 1;
  unsigned height = 1;
  for (const auto *part : inner) {
    height = std::max(height, 1 + heightOf(*part, room - 1));
    if (height > room)
      return height;
  }
  return heights[&node] = height;
}

unsigned NestingCheck::heightOf(const Type &type, unsigned room) {
  return type.getNumContainedTypes() ? measure(type, type.subtypes(), room) : 0;
}

unsigned NestingCheck::heightOf(const Constant &constant, unsigned room) {
  auto asConstant = [](const Use &operand) { return cast<Constant>(operand.get()); };
  return isa<ConstantAggregate, ConstantExpr>(constant)
             ? measure(constant, map_range(constant.operands(), asConstant), room)
             : 0;
}

bool NestingCheck::accepts(const Type &type) { return heightOf(type, maxNesting) <= maxNesting; }

bool NestingCheck::accepts(const Value &value) {
  auto *constant = dyn_cast<Constant>(&value);
  return accepts(*value.getType()) && (!constant || heightOf(*constant, maxNesting) <= maxNesting);
}

bool NestingCheck::accepts(const Module &module) {
  return all_of(module.getIdentifiedStructTypes(),
                [&](const Type *type) { return accepts(*type); }) &&
         all_of(module.global_values(), [&](const GlobalValue &global) {
           return accepts(*global.getValueType()) &&
                  all_of(global.operand_values(),
                         [&](const Value *operand) { return !operand || accepts(*operand); });
         });
}

bool NestingCheck::accepts(const Function &function) {
  for (const Instruction &instruction : instructions(function)) {
    const Type *type = instruction.getType();
    if (auto *allocation = dyn_cast<AllocaInst>(&instruction))
      type = allocation->getAllocatedType();
    else if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
      type = address->getSourceElementType();
    if (!accepts(*type))
      return false;
    for (const Value *operand : instruction.operand_values())
      if (isa_and_nonnull<Constant>(operand) && !accepts(*operand))
        return false;
  }
  return true;
}

} // namespace

/// No two functions may have one subprogram, which a thread can verify only within its share. Those
/// whose subprograms look alike, as clones' do, are read into one workspace and compared there.
static Expected<bool> haveOwnSubprograms(ArrayRef<std::unique_ptr<Workspace>> workspaces,
                                         ArrayRef<std::vector<SymbolId>> shares) {
  auto subprogramOf = [](Workspace &workspace, SymbolId function) {
    return cast<Function>(workspace.global(function)).getSubprogram();
  };
  DenseMap<hash_code, SmallVector<SymbolId, 1>> alike;
  for (auto [workspace, share] : zip_equal(workspaces, shares)) {
    DenseMap<const MDNode *, unsigned> units;
    if (const NamedMDNode *listed = workspace->module().getNamedMetadata("llvm.dbg.cu"))
      for (const MDNode *unit : listed->operands())
        units.try_emplace(unit, units.size());
    for (SymbolId function : share)
      if (const DISubprogram *own = subprogramOf(*workspace, function))
        alike[hash_combine(units.lookup(own->getUnit()), own->getName(), own->getLinkageName(),
                           own->getLine())]
            .push_back(function);
  }

  DenseSet<const DISubprogram *> seen;
  for (ArrayRef<SymbolId> functions : make_second_range(alike)) {
    if (functions.size() == 1)
      continue;
    for (SymbolId function : functions) {
      if (Error error = workspaces.front()->read(function))
        return error;
      if (!seen.insert(subprogramOf(*workspaces.front(), function)).second)
        return false;
    }
  }
  return true;
}

Expected<std::unique_ptr<NativeProgram>> NativeProgram::load(Source source, unsigned threads,
                                                             const WarningHandler &warnings) {
  Journal::Input input{source.name().str(), source.bytes().size()};
  {
    Journal::Reading scanning(source.journal(), input);
    input.threads = affordableReaders(source.bytes(), threadCount(threads));
  }
  Journal::Reading reading(source.journal(), input);
  std::unique_ptr<NativeProgram> program(new NativeProgram(std::move(source)));
  Expected<bool> valid = program->read(input.threads);
  if (!valid)
    return valid.takeError();
  if (*valid)
    return program;

  // A thread sees only its share of the bodies. The whole module gives the same message at any
  // thread count, and may have nothing worse than debug info that can be dropped.
  program->workspaces.clear();
  Expected<Source> mended = program->input.rewrite(warnings);
  if (!mended)
    return mended.takeError();
  return load(std::move(*mended), threads, warnings);
}

Error NativeProgram::rewrite(std::unique_ptr<NativeProgram> &program,
                             const WarningHandler &warnings, function_ref<Error(Module &)> edit) {
  Expected<Source> edited = program->source().rewrite(warnings, edit);
  if (!edited)
    return edited.takeError();
  unsigned threads = program->threads();
  program.reset();
  return load(std::move(*edited), threads, warnings).moveInto(program);
}

Expected<bool> NativeProgram::read(unsigned threads, ArrayRef<std::string> unusualTags) {
  workspaces.resize(threads);
  metadataOf.resize(threads);
  shares.assign(threads, {});
  std::atomic<SymbolId> next = 0;
  std::atomic<bool> valid = true;
  auto tooDeep = [&] {
    return make_error<LimitError>(input.name().str(),
                                  "types or constants are nested deeper than the limit of " +
                                      std::to_string(maxNesting));
  };

  Error error = runThreads(threads, [&](unsigned thread) -> Error {
    if (Error error = Workspace::open(input, unusualTags).moveInto(workspaces[thread]))
      return error;
    Workspace &workspace = *workspaces[thread];
    NestingCheck nesting;
    if (thread == 0 && !nesting.accepts(workspace.module()))
      return tooDeep();
    for (SymbolId symbol = next++; symbol < workspace.symbolCount(); symbol = next++) {
      if (!isa<Function>(workspace.global(symbol)) || workspace.global(symbol).isDeclaration())
        continue;
      shares[thread].push_back(symbol);
      if (Error error = workspace.read(symbol))
        return error;
      if (!nesting.accepts(cast<Function>(workspace.global(symbol))))
        return tooDeep();
    }
    // Once for all the bodies: each run of the verifier walks all the debug info again.
    bool hasWork = thread == 0 || !shares[thread].empty();
    if (hasWork && !input.isVerified() && verifyModule(workspace.module()))
      valid = false;
    return Error::success();
  });
  if (error)
    return error;
  if (!valid)
    return false;
  if (!input.isVerified() && threads > 1)
    if (Expected<bool> distinct = haveOwnSubprograms(workspaces, shares); !distinct || !*distinct)
      return distinct;

  // Every workspace must know the same tags in the same order, and none can forget one.
  std::set<std::string> learnt;
  for (const std::unique_ptr<Workspace> &workspace : workspaces)
    for (StringRef tag : workspace->learntTags())
      learnt.emplace(tag);
  if (!learnt.empty())
    return read(threads, to_vector(learnt));

  readers.assign(workspace(0).symbolCount(), 0);
  Indexer indexer(workspace(0).symbolCount());
  forEachFunction([&](SymbolId function, Function &, unsigned thread) {
    readers[function] = thread;
    indexer.addFunction(function, workspace(thread));
  });
  symbolIndex = indexer.finish(workspace(0));
  return true;
}

void NativeProgram::forEachFunction(function_ref<void(SymbolId, Function &, unsigned)> visit) {
  cantFail(runThreads(threads(), [&](unsigned thread) {
    for (SymbolId function : shares[thread])
      visit(function, cast<Function>(workspace(thread).global(function)), thread);
    return Error::success();
  }));
}

std::vector<bool> NativeProgram::findUsersOf(function_ref<bool(const Function &)> matches) {
  std::vector<bool> users(symbolIndex.symbols.size());
  for (const std::unique_ptr<Workspace> &workspace : workspaces)
    for (const Function &function : workspace->module())
      if (matches(function))
        for (const User *user : function.materialized_users())
          if (auto *instruction = dyn_cast<Instruction>(user))
            users[workspace->symbolOf(*instruction->getFunction())] = true;
  return users;
}

void NativeProgram::shareMetadataKinds(const LLVMContext &context) {
  SmallVector<StringRef, 64> kinds;
  context.getMDKindNames(kinds);
  for (StringRef kind : ArrayRef(kinds).drop_front(std::exchange(sharedKinds, kinds.size())))
    for (const std::unique_ptr<Workspace> &workspace : workspaces)
      workspace->module().getContext().getMDKindID(kind);
}

void NativeProgram::forgetBuildNumbers() {
  cantFail(runThreads(threads(), [&](unsigned thread) {
    workspace(thread).forgetBuildNumbers();
    return Error::success();
  }));
}

ModuleMetadata &NativeProgram::metadata(unsigned thread, DebugInfo debugInfo) {
  std::unique_ptr<ModuleMetadata> &known = metadataOf[thread];
  if (!known || (!known->hasTakenLists() && debugInfo == DebugInfo::Used))
    known = std::make_unique<ModuleMetadata>(workspace(thread), debugInfo);
  return *known;
}

Error NativeProgram::extract(const Layout &layout, const ExtractOptions &options,
                             PieceVisitor visit) {
  assert(!options.forKeys && !options.forMerging && "only pieces of text are compiled");
  auto write = [&](size_t number, PieceExtractor &piece) {
    SmallVector<char, 0> bytes;
    if (raw_svector_ostream stream(bytes); options.asText)
      piece.module().print(stream, nullptr);
    else
      writeBitcode(piece.module(), bytes);
    return visit(number, StringRef(bytes.data(), bytes.size()), Renaming());
  };
  return extractPieces(*this, layout, options.debugInfo, write);
}

} // namespace kerf
