// clang links the pieces, since only it knows how its module flags and its debug info combine.

#include "toolchain/BitcodeBackEnd.h"

#include "support/Error.h"
#include "support/Signature.h"
#include "support/Words.h"
#include "text/Edits.h"
#include "text/TextGlobal.h"
#include "text/TextModule.h"
#include "toolchain/ClangJob.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MD5.h"

#include <map>
#include <string>

using namespace llvm;

namespace kerf {
namespace {

// A link numbers the copies, as `.str` and `.str.7`, so they are known by their stems and values.
// Two literals that were distinct may have the same of both, but `unnamed_addr` lets those merge.

bool isMergeable(const TextGlobal &global) {
  return global.isConstant && !global.isExternallyInitialized && !global.unnamedAddress.empty() &&
         Symbol{.linkage = global.linkage}.isLocal() && !global.name.empty() &&
         global.section.empty() && global.comdat.empty();
}

uint64_t alignmentOf(const TextGlobal &variable) {
  uint64_t alignment = 0;
  for (StringRef clause : variable.clauses)
    if (clause.consume_front("align "))
      to_integer(clause, alignment, 10);
  return alignment;
}

/// Pieces that are joined as IR each have a local copy of the literals that they use. This makes
/// the copies of each one a single constant again, since a program may compare their addresses.
Expected<std::string> mergeCopiedLiterals(StringRef joined) {
  Expected<TextModule> module = TextModule::parse(joined);
  if (!module)
    return module.takeError();

  std::map<std::array<StringRef, 4>, const TextGlobal *> kept;
  auto keptFor = [&](const TextGlobal &copy) -> const TextGlobal *& {
    return kept[{withoutNumber(copy.name), copy.addressSpace, copy.type, copy.value}];
  };
  // A piece's optimizer may have raised the alignment of its copy, and then relies on that.
  for (const TextGlobal &copy : make_filter_range(module->globals, isMergeable))
    if (const TextGlobal *&best = keptFor(copy); !best || alignmentOf(copy) > alignmentOf(*best))
      best = &copy;

  std::vector<Edit> edits;
  std::vector<const TextGlobal *> replacements;
  for (const TextGlobal &global : module->globals) {
    bool isDropped = isMergeable(global) && keptFor(global) != &global &&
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

/// Makes local again what was exported only so that the link would keep one copy of it.
std::string restoreLocals(StringRef text) {
  std::string edited;
  for (StringRef line : split(text, '\n')) {
    auto [start, rest] = line.split(" linkonce_odr hidden ");
    if (!rest.empty() && (start == "define" ? rest : start).contains(linkedCopyPrefix))
      edited += (start + " internal " + rest + "\n").str();
    else
      (edited += line) += '\n';
  }
  return replaced(edited, linkedCopyPrefix, "");
}

class BitcodeBackEnd final : public BackEnd {
public:
  explicit BitcodeBackEnd(const Toolchain &toolchain) : toolchain(toolchain) {}

  bool accepts(const Triple &triple) const override {
    return triple.isAMDGCN() || triple.isNVPTX();
  }

  Expected<std::string> join(ArrayRef<PieceObject> objects, const JoinOptions &) const override {
    // A module that was not cut has come back as text.
    if (objects.size() == 1)
      return objects.front().bytes.str();
    Expected<std::string> text =
        linkAsJob(toolchain, to_vector(map_range(objects, std::mem_fn(&PieceObject::bytes))));
    if (text)
      text = mergeCopiedLiterals(*text);
    if (!text)
      return text.takeError();
    return restoreLocals(*text);
  }

private:
  Toolchain toolchain;
};

/// From LLVM 23 each definition has a hash of its name attached, and a local one's covers the
/// source's name too. A link takes two definitions with one hash for the same.
Expected<std::string> withOwnHashes(StringRef text, StringRef source) {
  std::string edited;
  for (StringRef line : split(text, '\n')) {
    auto [start, rest] = line.rsplit(" !guid !");
    if (rest.empty() || !(line.starts_with("define ") || line.starts_with("@"))) {
      (edited += line) += '\n';
      continue;
    }
    Expected<TextGlobal> global = parseGlobal(tokenize(line));
    if (!global)
      return global.takeError();
    bool isLocal = Symbol{.linkage = global->linkage}.isLocal();
    std::string name =
        (isLocal ? source.str() + ";" : "") + StringRef(global->name).ltrim('\1').str();
    edited += (start + " !guid !{i64 " + Twine(static_cast<int64_t>(MD5Hash(name))) + "}" +
               rest.drop_while(isDigit) + "\n")
                  .str();
  }
  return edited;
}

} // namespace

Expected<std::string> finishBitcode(const Toolchain &toolchain, StringRef text, StringRef source) {
  // The pieces have had no name, so that their keys have none.
  std::string named = "source_filename = " + spellString(source) + "\n";
  auto [start, rest] = text.split("\nsource_filename = ");
  named += start.str() + "\n" + rest.split('\n').second.str();
  // A second list of one name adds to the first. No module has so many nodes as to use this number.
  if (StringRef(named).contains("\n!llvm.ident = "))
    named += "\n!llvm.ident = !{!2000000000}\n!2000000000 = !{!" + spellString(signature()) + "}\n";
  Expected<std::string> hashed = withOwnHashes(named, source);
  return hashed ? assembleAsJob(toolchain, *hashed) : hashed.takeError();
}

std::unique_ptr<BackEnd> createBitcodeBackEnd(const Toolchain &toolchain) {
  return std::make_unique<BitcodeBackEnd>(toolchain);
}

} // namespace kerf
