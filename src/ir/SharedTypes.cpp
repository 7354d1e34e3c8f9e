// Each piece has compile units of its own, and would describe every type that it uses. A class of
// 800 methods would be described 800 times, and a new member would change 800 keys. So pieces only
// declare such a type, as files do under `-fno-standalone-debug`, and one piece defines it.
//
// A type that only one function uses stays with it. That is the bulk of a template's instance, and
// the one piece does not have to be compiled again for it.

#include "ir/SharedTypes.h"

#include "index/TypeNames.h"
#include "ir/NativeProgram.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <map>

using namespace llvm;

namespace kerf {
namespace {

constexpr SymbolId several = noSymbol;

/// A debugger looks a declaration up by its qualified name. Only a distinct node can be edited.
const DICompositeType *asNamedDefinition(const MDNode &node) {
  auto *type = dyn_cast<DICompositeType>(&node);
  if (!type || !type->isDistinct() || type->isForwardDecl() || type->getIdentifier().empty())
    return nullptr;
  for (const DIScope *scope = type; scope; scope = scope->getScope())
    if (isa<DILocalScope>(scope) || (isa<DIType>(scope) && !isLastingTypeName(scope->getName())))
      return nullptr;
  return type;
}

/// Calls `enters` for each node that the function reaches, and goes on from those that it accepts.
void walk(Workspace &workspace, SymbolId function, function_ref<bool(MDNode &)> enters) {
  std::vector<MDNode *> work = workspace.body(function).metadata;
  while (!work.empty()) {
    MDNode *node = work.back();
    work.pop_back();
    if (!isa<DICompileUnit>(node) && enters(*node))
      for (Metadata *operand : node->operands())
        if (auto *child = dyn_cast_or_null<MDNode>(operand))
          work.push_back(child);
  }
}

struct Uses {
  SymbolId first = noSymbol;
  bool areSeveral = false;

  void add(Uses more) {
    areSeveral |= more.areSeveral || (first != noSymbol && first != more.first);
    first = std::min(first, more.first);
  }
};

} // namespace

/// A thread enters a node at most twice: for its first function, and for its second.
SharedTypes::SharedTypes(NativeProgram &program) {
  if (!program.module().getNamedMetadata("llvm.dbg.cu"))
    return;
  std::vector<DenseMap<const MDNode *, SymbolId>> reachedBy(program.threads());
  std::vector<StringMap<Uses>> found(program.threads());
  program.forEachFunction([&](SymbolId function, Function &, unsigned thread) {
    walk(program.workspace(thread), function, [&](MDNode &node) {
      auto [user, isNew] = reachedBy[thread].try_emplace(&node, function);
      if (!isNew && (user->second == function || std::exchange(user->second, several) == several))
        return false;
      if (const DICompositeType *type = asNamedDefinition(node))
        found[thread][type->getIdentifier()].add({function});
      return true;
    });
  });

  StringMap<Uses> all;
  for (const StringMap<Uses> &own : found)
    for (const auto &[identifier, uses] : own)
      all[identifier].add(uses);
  for (const auto &[identifier, uses] : all) {
    if (uses.areSeveral) {
      types[identifier] = uses.first;
      firstUsers.push_back(uses.first);
    }
  }
  normalize(firstUsers);
}

bool SharedTypes::contains(const MDNode &node) const {
  const DICompositeType *type = types.empty() ? nullptr : asNamedDefinition(node);
  return type && types.contains(type->getIdentifier());
}

std::vector<DICompositeType *> SharedTypes::findIn(Workspace &workspace) const {
  std::map<StringRef, DICompositeType *> found;
  DenseSet<const MDNode *> visited;
  for (SymbolId function : firstUsers)
    walk(workspace, function, [&](MDNode &node) {
      if (!visited.insert(&node).second)
        return false;
      if (contains(node))
        found.try_emplace(cast<DICompositeType>(node).getIdentifier(),
                          cast<DICompositeType>(&node));
      return true;
    });
  std::vector<DICompositeType *> nodes;
  for (auto [identifier, node] : found)
    nodes.push_back(node);
  return nodes;
}

} // namespace kerf
