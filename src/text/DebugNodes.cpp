#include "text/DebugNodes.h"

#include "support/Limits.h"

#include "llvm/ADT/DenseSet.h"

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

} // namespace kerf
