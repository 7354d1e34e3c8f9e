// A link numbers the copies, as `.str` and `.str.7`, so they are known by their stems and values.
// Two literals that were distinct may have the same of both, but `unnamed_addr` lets those merge.

#include "text/CopiedLiterals.h"

#include "text/Edits.h"
#include "text/TextModule.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace kerf {

static bool isLiteral(const TextGlobal &global) {
  return global.isConstant && !global.isExternallyInitialized && !global.unnamedAddress.empty() &&
         Symbol{.linkage = global.linkage}.isLocal() && !global.name.empty() &&
         global.section.empty() && global.comdat.empty();
}

static uint64_t alignmentOf(const TextGlobal &variable) {
  uint64_t alignment = 0;
  for (StringRef clause : variable.clauses)
    if (clause.consume_front("align "))
      to_integer(clause, alignment, 10);
  return alignment;
}

Expected<std::string> mergeCopiedLiterals(StringRef joined) {
  Expected<TextModule> module = TextModule::parse(joined);
  if (!module)
    return module.takeError();

  std::map<std::array<StringRef, 4>, const TextGlobal *> kept;
  auto keptFor = [&](const TextGlobal &copy) -> const TextGlobal *& {
    return kept[{withoutNumber(copy.name), copy.addressSpace, copy.type, copy.value}];
  };
  // A piece's optimizer may have raised the alignment of its copy, and then relies on that.
  for (const TextGlobal &copy : make_filter_range(module->globals, isLiteral))
    if (const TextGlobal *&best = keptFor(copy); !best || alignmentOf(copy) > alignmentOf(*best))
      best = &copy;

  std::vector<Edit> edits;
  std::vector<const TextGlobal *> replacements;
  for (const TextGlobal &global : module->globals) {
    bool isDropped = isLiteral(global) && keptFor(global) != &global &&
                     !module->firstIn(global.value, Reference::Kind::Address);
    replacements.push_back(isDropped ? keptFor(global) : nullptr);
    if (isDropped)
      edits.push_back({global.text, ""});
  }
  for (const Reference &reference : module->references) {
    StringRef use = joined.substr(reference.offset, reference.length);
    if (reference.isGlobal() && replacements[reference.target] &&
        use.begin() != module->globals[reference.target].text.begin())
      edits.push_back({use, replacements[reference.target]->spelling.str()});
  }
  return applyEdits(joined, std::move(edits));
}

} // namespace kerf
