// Lays out shared local memory, as a stack whose depth is known at compile time:
//
//   slm_init(256)
//   a = slm_alloc(128)                      256
//     b = slm_alloc(64)   slm_free(b)       384
//     c = slm_alloc(512)  slm_free(c)       384      the kernel needs 896
//   slm_free(a)
//
// Scopes nest through calls too. A function that several paths reach starts above them all.

#include "sycl/esimd/Stages.h"

#include "ir/Indexer.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace kerf::sycl::esimd {
namespace {

/// Counts the paths, up to 2, by which each function calls `slm_init`.
MapVector<Function *, unsigned> countInitializations(Module &module) {
  MapVector<Function *, unsigned> paths;
  SmallVector<Function *> work;
  for (Function &function : module)
    if (builtinName(function) == "slm_init")
      work.push_back(&function);
  // Each entry of `work` stands for one more path.
  while (!work.empty()) {
    Function *callee = work.pop_back_val();
    if (unsigned &count = paths[callee]; count < 2) {
      ++count;
      for (CallBase *call : callsTo(*callee))
        work.push_back(call->getFunction());
    }
  }
  return paths;
}

std::optional<uint64_t> constantSize(const CallInst &call) {
  auto *size = call.arg_empty() ? nullptr : dyn_cast<ConstantInt>(call.getArgOperand(0));
  return size ? std::optional(size->getLimitedValue(UINT32_MAX)) : std::nullopt;
}

class Layout {
public:
  explicit Layout(Module &module) : module(module) {}
  Error run();

private:
  /// A call, and the bytes that its own function has allocated and not yet freed at that point.
  struct Site {
    CallInst *call;
    uint64_t open;
  };
  struct Frame {
    SmallVector<Site> allocations, initializations, calls;
    /// At most this many bytes are in use when the function is entered.
    uint64_t base = 0;
  };

  Error scan(Function &function);
  SetVector<Function *> reachedFrom(Function &kernel);
  Error reserve(Function &kernel);
  Error propagateBases();
  void replaceCalls();

  Module &module;
  MapVector<Function *, Frame> frames;
  bool hasScopes = false;
};

Error Layout::scan(Function &function) {
  Frame &frame = frames[&function];
  using Scopes = SmallVector<CallInst *, 4>;
  SmallVector<std::pair<BasicBlock *, Scopes>> work = {{&function.getEntryBlock(), {}}};
  DenseMap<BasicBlock *, uint64_t> mostOpen;
  auto bytesOf = [](const Scopes &scopes) {
    uint64_t bytes = 0;
    for (const CallInst *scope : scopes)
      bytes += constantSize(*scope).value_or(0);
    return bytes;
  };

  while (!work.empty()) {
    auto [block, open] = work.pop_back_val();
    // A block is walked again if a path reaches it with more bytes in use, so a call may have
    // several sites.
    auto [known, isNew] = mostOpen.try_emplace(block, 0);
    if (!isNew && bytesOf(open) <= known->second)
      continue;
    known->second = bytesOf(open);
    for (Instruction &instruction : *block) {
      auto *call = dyn_cast<CallInst>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee)
        continue;
      Site site{call, bytesOf(open)};
      if (builtinName(*callee) == "slm_alloc") {
        if (!constantSize(*call))
          return errorIn(function, "slm_allocator needs a constant size");
        if (is_contained(open, call))
          return errorIn(function, "a loop allocates shared local memory that it does not free");
        frame.allocations.push_back(site);
        open.push_back(call);
        hasScopes = true;
      } else if (builtinName(*callee) == "slm_free") {
        // Scopes close in order, so this call ends the innermost one.
        if (!open.empty())
          open.pop_back();
      } else if (callee->getName() == "llvm.genx.slm.init") {
        frame.initializations.push_back(site);
      } else if (!callee->isDeclaration()) {
        frame.calls.push_back(site);
      }
    }
    for (BasicBlock *next : successors(block))
      work.emplace_back(next, open);
  }
  return Error::success();
}

SetVector<Function *> Layout::reachedFrom(Function &kernel) {
  SetVector<Function *> reached;
  reached.insert(&kernel);
  for (size_t next = 0; next < reached.size(); ++next)
    for (Site site : frames[reached[next]].calls)
      reached.insert(site.call->getCalledFunction());
  return reached;
}

/// Starts the kernel's scopes above what its `slm_init` takes.
Error Layout::reserve(Function &kernel) {
  SetVector<Function *> reached = reachedFrom(kernel);
  bool allocates =
      any_of(reached, [&](Function *function) { return !frames[function].allocations.empty(); });
  for (Function *function : reached) {
    for (auto [call, open] : frames[function].initializations) {
      std::optional<uint64_t> size = constantSize(*call);
      if (open)
        return errorIn(kernel, "slm_init must come before any slm_allocator");
      if (!size && allocates)
        return errorIn(kernel, "slm_init needs a constant size where slm_allocator is used");
      frames[&kernel].base = size.value_or(0);
    }
  }
  return Error::success();
}

Error Layout::propagateBases() {
  for (size_t round = 0;; ++round) {
    Function *raised = nullptr;
    for (auto &[function, frame] : frames) {
      for (auto [call, open] : frame.calls) {
        if (uint64_t &base = frames[call->getCalledFunction()].base; base < frame.base + open) {
          base = frame.base + open;
          raised = function;
        }
      }
    }
    if (!raised)
      return Error::success();
    if (round > frames.size())
      return errorIn(*raised, "a recursive call is made inside the scope of an slm_allocator");
  }
}

void Layout::replaceCalls() {
  DenseMap<CallInst *, uint64_t> offsets;
  for (auto &[function, frame] : frames)
    for (auto [call, open] : frame.allocations)
      offsets[call] = std::max(offsets[call], frame.base + open);

  for (Function *kernel : kernelsOf(module)) {
    uint64_t size = frames[kernel].base;
    for (Function *function : reachedFrom(*kernel))
      for (Site site : frames[function].allocations)
        size = std::max(size, offsets[site.call] + constantSize(*site.call).value_or(0));
    kernel->addFnAttr("VCSLMSize", std::to_string(size));
  }

  for (CallInst *call : callsIn(module)) {
    StringRef name = builtinName(*call->getCalledFunction());
    if (name == "slm_alloc")
      call->replaceAllUsesWith(ConstantInt::get(call->getType(), offsets.lookup(call)));
    if (name == "slm_alloc" || name == "slm_free" ||
        (call->getCalledFunction()->getName() == "llvm.genx.slm.init" && constantSize(*call)))
      call->eraseFromParent();
  }
}

Error Layout::run() {
  for (Function &function : module)
    if (!function.isDeclaration())
      if (Error error = scan(function))
        return error;
  for (Function &function : module)
    if (hasScopes && hasIndirectCall(function))
      return errorIn(function, "slm_allocator cannot be used together with indirect calls");

  for (Function *kernel : kernelsOf(module))
    if (Error error = reserve(*kernel))
      return error;
  if (hasScopes)
    if (Error error = propagateBases())
      return error;
  replaceCalls();
  return Error::success();
}

} // namespace

Error checkSlmInit(Module &module) {
  for (auto [function, paths] : countInitializations(module)) {
    if (function->isDeclaration())
      continue;
    std::string name = demangle(function->getName());
    auto isLocalAccessor = [](const Argument &parameter) {
      return parameter.getType()->isPointerTy() &&
             parameter.getType()->getPointerAddressSpace() == localAddressSpace;
    };
    if (!isKernel(*function)) {
      if (callsTo(*function).empty())
        return makeError("slm_init must be called directly from ESIMD kernel. No kernel calls '" +
                         name + "'.");
    } else if (paths > 1) {
      return makeError("slm_init is called more than once from kernel '" + name + "'.");
    } else if (any_of(function->args(), isLocalAccessor)) {
      return makeError("slm_init can not be used with local accessors. Kernel '" + name +
                       "' has both.");
    }
  }
  return Error::success();
}

Error layOutSharedMemory(Module &module) { return Layout(module).run(); }

} // namespace kerf::sycl::esimd
