#include "toolchain/Scaffolding.h"

#include "index/Layout.h"
#include "support/Words.h"

using namespace llvm;

namespace kerf {

/// lld takes a symbol whose name starts with `llvm.` for none of its business, and so keeps only
/// the local ones. The tables that index LDS are such symbols, which a cut may have promoted.
Scaffolding::Scaffolding(const TextModule &piece) : piece(piece) {
  for (TextGlobal global : piece.globals) {
    if (global.name.starts_with(orderFunctionName)) {
      global.section = codeScaffolding;
      replace(global);
    }
    if (global.isDefinition && global.linkage == Linkage::External &&
        global.name.starts_with("llvm."))
      makeLocalMeanwhile(global);
  }
}

void Scaffolding::makeLocalMeanwhile(TextGlobal global) {
  global.linkage = Linkage::Internal;
  global.visibility = Visibility::Default;
  madeLocal.insert(global.name);
  replace(global);
}

void Scaffolding::replace(const TextGlobal &edited) {
  replacements.push_back({edited.text, edited.toText()});
}

void Scaffolding::defineShownVariables() {
  for (const TextGlobal &global : piece.globals) {
    // A table of addresses would keep alive all that it points to.
    if (global.kind != SymbolKind::Variable || global.linkage != Linkage::AvailableExternally ||
        piece.firstIn(global.value, Reference::Kind::Address))
      continue;
    TextGlobal defined = global;
    // No pass raises the alignment of a weak variable, which the real one would then lack.
    defined.linkage = Linkage::WeakOdr;
    StringRef kind = hasWord("zeroinitializer undef poison", global.value) ? ".bss"
                     : global.isConstant                                   ? ".rodata"
                                                                           : ".data";
    defined.section = (kind + scaffoldingSuffix).str();
    replace(defined);
  }
}

/// Returns the attributes of the piece's first function with a body.
static StringRef groupOfCode(const TextModule &piece) {
  for (const TextGlobal &global : piece.globals)
    if (auto group = piece.firstIn(global.attributes, Reference::Kind::Attributes);
        group && !global.body.empty())
      return piece.attributeGroups[*group];
  return "";
}

/// lld's `IRMover` orders a module's functions as it comes upon them, and drops the local ones that
/// it never does. Their order bears on inlining and on the figures of a cycle, so the first
/// function names them all. It does so in metadata, which counts as no use.
std::string Scaffolding::writeOrder() const {
  std::vector<std::string> definitions;
  // PTX has even the variables that are only declared, and never used.
  bool keepsVariables = piece.triple.starts_with("nvptx");
  for (const TextGlobal &global : piece.globals)
    if ((global.isDefinition || (keepsVariables && global.kind == SymbolKind::Variable)) &&
        global.linkage != Linkage::Appending)
      definitions.push_back(("ptr " + global.addressSpace + " " + global.spelling).str());
  // Each new set of features costs the back end as much as a few hundred instructions.
  std::string processor;
  for (StringRef name : {"\"target-cpu\"=", "\"target-features\"="})
    if (StringRef value = groupOfCode(piece).split(name).second; !value.empty())
      processor += (name + value.split(' ').first + " ").str();
  return "define hidden void @kerf.first() nounwind " + processor + "section \"" +
         codeScaffolding.str() + "\" !kerf.order !{" + join(definitions, ", ") +
         "} {\n  ret void\n}\n";
}

std::string Scaffolding::finish(bool isForLld) {
  const char *firstGlobal = piece.text.end();
  for (const TextGlobal &global : piece.globals)
    firstGlobal = std::min(firstGlobal, global.text.begin());
  if (isForLld)
    replacements.insert(replacements.begin(), {StringRef(firstGlobal, 0), writeOrder()});
  return applyEdits(piece.text, std::move(replacements)) + appended;
}

Expected<std::string> withoutScaffolding(StringRef text) {
  std::string edited;
  bool isInScaffolding = false;
  for (StringRef line : split(text, '\n')) {
    if (line.starts_with("define ") && line.contains(codeScaffolding)) {
      isInScaffolding = true;
      // A callee of another piece becomes a declaration again.
      if (!line.contains(" @kerf."))
        edited += ("declare" + line.split("define").second.split(" section ").first + "\n").str();
    }
    if (isInScaffolding) {
      isInScaffolding = line != "}";
      continue;
    }
    if (line.starts_with("@") && line.contains(scaffoldingSuffix)) {
      Expected<TextGlobal> variable = parseGlobal(tokenize(line));
      if (!variable)
        return variable.takeError();
      if (variable->section.ends_with(scaffoldingSuffix)) {
        variable->linkage = Linkage::AvailableExternally;
        variable->section.clear();
        edited += variable->toText();
        continue;
      }
    }
    (edited += line) += '\n';
  }
  return edited;
}

} // namespace kerf
