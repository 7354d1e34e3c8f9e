#include "text/DebugNodes.h"

#include "support/Limits.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

using namespace llvm;

namespace kerf {

SmallVector<uint32_t, 1> debugNodesOf(const TextModule &module, const TextGlobal &global) {
  SmallVector<uint32_t, 1> nodes;
  for (StringRef attachment : global.attachments)
    if (std::optional<uint32_t> node = module.firstIn(attachment, Reference::Kind::Node);
        node && attachment.starts_with("!dbg "))
      nodes.push_back(*node);
  return nodes;
}

std::optional<uint32_t> followField(const TextModule &module, std::optional<uint32_t> node,
                                    StringRef field) {
  return node ? module.firstIn(module.field(*node, field), Reference::Kind::Node) : std::nullopt;
}

std::optional<uint32_t> findSubprogram(const TextModule &module, uint32_t variable) {
  std::optional<uint32_t> scope =
      followField(module, followField(module, variable, "var"), "scope");
  for (unsigned depth = 0;
       scope && module.isNodeOfKind(*scope, "!DILexicalBlock") && depth < maxNesting; ++depth)
    scope = followField(module, scope, "scope");
  return scope && module.isNodeOfKind(*scope, "!DISubprogram") ? scope : std::nullopt;
}

DebugNodes::DebugNodes(const TextModule &module) {
  for (const TextModule::NamedMetadata &list : module.namedMetadata)
    if (list.spelling == unitListSpelling)
      for (StringRef entry : list.entries)
        if (std::optional<uint32_t> unit = module.firstIn(entry, Reference::Kind::Node))
          if (unitPlaces.try_emplace(*unit, units.size()).second)
            units.push_back(*unit);

  DenseSet<uint32_t> attached, lists;
  for (const TextGlobal &global : module.globals)
    for (StringRef attachment : global.attachments)
      if (std::optional<uint32_t> node = module.firstIn(attachment, Reference::Kind::Node))
        attached.insert(*node);

  for (uint32_t unit : units) {
    std::optional<uint32_t> list = followField(module, unit, "globals");
    if (!list || !lists.insert(*list).second)
      continue;
    for (const Reference &entry : module.referencesIn(module.nodes[*list])) {
      if (entry.kind != Reference::Kind::Node ||
          !variablePlaces.try_emplace(entry.target, variables.size()).second)
        continue;
      variables.push_back({entry.target, unit});
      if (attached.contains(entry.target))
        continue;
      constants[findSubprogram(module, entry.target).value_or(fileLevel)].push_back(entry.target);
      allConstants.push_back(entry.target);
    }
  }
}

// Each piece has compile units of its own, and would describe every type that it uses. A class of
// 800 methods would be described 800 times, and a new member would change 800 keys. So pieces only
// declare such a type, as files do under `-fno-standalone-debug`, and one piece defines it.
//
// A type that only one function uses stays with it. That is the bulk of a template's instance, and
// the one piece does not have to be compiled again for it.

/// Returns whether a type's name in debug info is enough to find it by, and outlasts an edit. clang
/// spells a template's argument that has no name by its place in the source.
static bool isLastingTypeName(StringRef name) {
  return !name.empty() && !name.contains("(lambda at ") && !name.contains("(unnamed ");
}

static bool isNamedDefinition(const TextModule &module, uint32_t type) {
  if (!module.isNodeOfKind(type, "!DICompositeType") || module.field(type, "identifier").empty() ||
      module.field(type, "flags").contains("DIFlagFwdDecl"))
    return false;
  std::optional<uint32_t> scope = type;
  for (unsigned depth = 0; scope && depth < maxNesting; ++depth) {
    if (module.isNodeOfKind(*scope, "!DIFile") || module.isNodeOfKind(*scope, "!DICompileUnit"))
      return true;
    if (module.isNodeOfKind(*scope, "!DICompositeType")
            ? !isLastingTypeName(module.field(*scope, "name"))
            : !module.isNodeOfKind(*scope, "!DINamespace"))
      return false;
    scope = followField(module, scope, "scope");
  }
  return !scope;
}

static std::optional<uint32_t> fullUnitOf(const TextModule &module, const TextGlobal &function) {
  for (uint32_t node : debugNodesOf(module, function))
    if (auto unit = followField(module, node, "unit");
        unit && module.field(*unit, "emissionKind") == "FullDebug")
      return unit;
  return std::nullopt;
}

/// A node is entered at most twice: for its first function, and for its second.
SharedTypeNodes::SharedTypeNodes(const TextModule &module) {
  constexpr uint32_t unseen = UINT32_MAX, several = unseen - 1;
  std::vector<uint32_t> reachedBy(module.nodes.size(), unseen), work;
  std::map<StringRef, uint32_t> byIdentifier;
  auto reachFrom = [&](StringRef text) {
    for (const Reference &reference : module.referencesIn(text))
      if (reference.kind == Reference::Kind::Node)
        work.push_back(reference.target);
  };

  for (auto [number, global] : enumerate(module.globals)) {
    std::optional<uint32_t> own = global.body.empty() ? std::nullopt : fullUnitOf(module, global);
    if (!own)
      continue;
    for (reachFrom(global.text); !work.empty();) {
      uint32_t node = work.back(), &user = reachedBy[node];
      work.pop_back();
      if (user == number || user == several || module.isNodeOfKind(node, "!DICompileUnit"))
        continue;
      user = user == unseen ? number : several;
      reachFrom(module.nodes[node]);
      if (user == several && isNamedDefinition(module, node)) {
        byIdentifier.emplace(module.field(node, "identifier"), node);
        all.insert(node);
        unit = unit ? unit : own;
      }
    }
  }
  for (const auto &[identifier, node] : byIdentifier)
    types.push_back(node);
}

} // namespace kerf
