// This does for text what `ir/PieceExtractor.cpp` does for IR. The line that declares each member
// is edited, and all else is copied.

#include "text/PieceWriter.h"

#include "text/PieceNames.h"
#include "text/PieceText.h"
#include "text/TextIndexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace kerf {

constexpr StringLiteral compilerUsedName = "llvm.compiler.used", otherCallers = "@kerf.elsewhere";

class PieceWriter::Piece {
public:
  Piece(const PieceWriter &writer, const Layout &layout, const PieceLayout &contents,
        const ExtractOptions &options, Renaming &renaming);

  Expected<std::string> write();

private:
  /// These are the spellings of a symbol. A private copy serves only the calls.
  struct Spellings {
    StringRef address, callee;
  };

  /// This is the piece's `PieceText::GlobalSpeller`.
  struct Speller {
    Piece &piece;
    StringRef operator()(const Reference &reference, bool isInMetadata) const {
      return piece.spell(reference, isInMetadata);
    }
  };

  StringRef spell(const Reference &reference, bool isInMetadata);
  TextGlobal declare(SymbolId id) const;
  TextGlobal declareWithSize(SymbolId id) const;
  TextGlobal makeCopy(SymbolId id);
  void link(const NamedMember &member, TextGlobal &global);
  void print(const TextGlobal &global);
  void writeMember(const NamedMember &member);
  void writeList(TextGlobal list, ArrayRef<StringRef> entries);
  void writeLists();
  void writeCall(SymbolId function);
  void writeOrderFunctions();
  void writeOtherCallers();
  std::string writeNamedMetadata();
  std::string writeHeader() const;

  const PieceWriter &writer;
  const TextModule &module;
  const Index &index;
  const Layout &layout;
  const PieceLayout &contents;
  const ExtractOptions &options;
  std::vector<NamedMember> members;
  DenseMap<uint32_t, Spellings> spellings;
  /// These globals are no members, and are declared only because something names them.
  std::vector<uint32_t> extras;
  std::optional<uint32_t> missing;

  BumpPtrAllocator memory;
  StringSaver strings{memory};
  Speller speller{*this};
  PieceText text;
  std::string globals;
  /// This maps the name of each comdat in the piece to its kind.
  std::map<std::string, StringRef> comdats;
};

PieceWriter::Piece::Piece(const PieceWriter &writer, const Layout &layout,
                          const PieceLayout &contents, const ExtractOptions &options,
                          Renaming &renaming)
    : writer(writer), module(writer.module), index(writer.index), layout(layout),
      contents(contents), options(options),
      members(nameMembers(module, index, layout, contents, options.forKeys, renaming)),
      text(module, writer.debugNodes,
           {contents.hasAllDebugInfo || options.debugInfo == DebugInfo::Full,
            contents.describesConstants, options.forKeys,
            options.forMerging ? &*writer.sharedTypes : nullptr,
            options.forMerging ? &renaming : nullptr},
           speller) {
  for (const NamedMember &member : members) {
    Spellings &known = spellings[member.symbol];
    bool isCopy = member.form == Form::PrivateCopy;
    if (!isCopy || known.address.empty())
      known.address = member.spelling;
    if (isCopy || known.callee.empty())
      known.callee = member.spelling;
  }
}

StringRef PieceWriter::Piece::spell(const Reference &reference, bool isInMetadata) {
  auto found = spellings.find(reference.target);
  if (found == spellings.end()) {
    if (reference.kind == Reference::Kind::DebugValue)
      return "poison";
    // A list such as `!callees` is meaningless with a hole in it, so all that it names is declared.
    const TextGlobal &global = module.globals[reference.target];
    StringRef spelling = global.spelling;
    if (!global.isIntrinsic()) {
      spelling = strings.save("@kerf.mentioned." + Twine(extras.size()));
      if (!isInMetadata)
        missing = missing.value_or(reference.target);
    }
    extras.push_back(reference.target);
    found = spellings.insert({reference.target, {spelling, spelling}}).first;
  }
  return reference.kind == Reference::Kind::Callee ? found->second.callee : found->second.address;
}

TextGlobal PieceWriter::Piece::declare(SymbolId id) const {
  TextGlobal global = module.globals[id];
  // Optimizers delete a call whose convention differs from its callee's.
  if (global.kind == SymbolKind::Alias)
    if (const TextGlobal &target = module.globals[index.resolve(id)]; target.type == global.type)
      global.convention = target.convention;
  global.reduceToDeclaration();
  return global;
}

/// LLVM's `getObjectSize` trusts only a variable with an initializer.
TextGlobal PieceWriter::Piece::declareWithSize(SymbolId id) const {
  TextGlobal global = declare(id);
  const TextGlobal &whole = module.globals[index.variableBehind(id)];
  if (index[id].isAlias()) {
    global.type = whole.type;
    global.isConstant = whole.isConstant;
    global.clauses = index[id].isPlainAlias ? whole.clauses : decltype(whole.clauses){"align 1"};
  }
  global.isDefinition = global.isExternallyInitialized = true;
  global.value = "poison";
  // The back end would turn a variable in the section of kernel handles into a definition.
  global.section.clear();
  return global;
}

/// Callers must compile as they did. AMDGPU sees through an internal alias but not a private one,
/// and allocates registers across a call only to an exact definition, which `nobuiltin` is not.
TextGlobal PieceWriter::Piece::makeCopy(SymbolId id) {
  TextGlobal copy = module.globals[id];
  const Symbol &symbol = index[id];
  copy.comdat.clear();
  if (symbol.isAlias()) {
    StringRef target = spellings.lookup(symbol.addresses.front()).callee;
    copy.value = strings.save("ptr " + copy.addressSpace + " " + target);
  }
  if (symbol.isLocal())
    return copy;
  copy.linkage = symbol.isAlias() ? Linkage::Private : Linkage::Internal;
  copy.visibility = Visibility::Default;
  copy.dllStorage = "";
  if (symbol.isFunction() && !symbol.isExact) {
    std::string attributes;
    text.copy(copy.attributes, attributes);
    copy.attributes = strings.save(attributes + " nobuiltin");
  }
  return copy;
}

void PieceWriter::Piece::link(const NamedMember &member, TextGlobal &global) {
  const Symbol &symbol = index[member.symbol];
  bool isLinkedRepeat = member.form == Form::Repeat && layout.linksRepeats;
  if (member.form == Form::KnownValue || member.form == Form::KnownSize)
    global.linkage = Linkage::AvailableExternally;
  if (layout.promoted.contains(member.symbol)) {
    if (member.isDefined() && symbol.isLocal())
      global.linkage = isLinkedRepeat ? Linkage::LinkOnceOdr : Linkage::External;
    global.visibility = Visibility::Hidden;
  }
  if (member.isDefined() && symbol.isLinkOnce() && layout.weakened.contains(member.symbol))
    global.linkage = symbol.linkage == Linkage::LinkOnceOdr ? Linkage::WeakOdr : Linkage::WeakAny;
  // What was local is still within the object.
  global.isDsoLocal |= symbol.isLocal() && !member.isDefined();

  if ((member.form != Form::Definition && !isLinkedRepeat) ||
      (member.leavesComdat && options.forKeys))
    global.comdat.clear();
  if (global.comdat.empty())
    return;
  StringRef kind = module.comdats.lookup(global.comdat);
  if (SymbolId key = index.find(global.comdat); key != noSymbol)
    global.comdat = layout.nameOf(index, key);
  comdats[global.comdat] = kind;
}

void PieceWriter::Piece::print(const TextGlobal &global) {
  global.print([&](StringRef stretch) { text.copy(stretch, globals); });
}

void PieceWriter::Piece::writeMember(const NamedMember &member) {
  SymbolId id = member.symbol;
  TextGlobal global = member.form == Form::PrivateCopy ? makeCopy(id)
                      : member.isDefined()             ? module.globals[id]
                      : member.form == Form::KnownSize ? declareWithSize(id)
                                                       : declare(id);
  if (member.form == Form::KnownValue) {
    global.isDefinition = true;
    global.value = module.globals[id].value;
  }
  if (member.form != Form::PrivateCopy)
    link(member, global);
  global.spelling = member.spelling;
  print(global);
}

/// The entries of `llvm.compiler.used` are followed by the members that escape.
void PieceWriter::Piece::writeList(TextGlobal list, ArrayRef<StringRef> entries) {
  SmallVector<Token, 32> arrayType = tokenize(list.type);
  std::string type;
  text.copy(textOf(inside(arrayType).drop_front(std::min<size_t>(inside(arrayType).size(), 2))),
            type);
  std::vector<std::string> values;
  for (StringRef entry : entries)
    text.copy(entry, values.emplace_back());
  auto keep = [&](const std::string &spelling, StringRef space) {
    std::string own = space.empty() ? "ptr" : "ptr " + space.str();
    values.push_back(own == type
                         ? own + " " + spelling
                         : type + " addrspacecast (" + own + " " + spelling + " to " + type + ")");
  };
  if (list.name == compilerUsedName) {
    for (const NamedMember &member : members)
      if (member.escapes)
        keep(member.spelling, module.globals[member.symbol].addressSpace);
    if (!contents.calledElsewhere.empty())
      keep(otherCallers.str(), "");
  }
  if (values.empty())
    return;
  list.spelling = strings.save(spellName('@', list.name));
  list.type = strings.save("[" + Twine(values.size()) + " x " + type + "]");
  list.value = strings.save("[" + join(values, ", ") + "]");
  print(list);
}

void PieceWriter::Piece::writeLists() {
  std::map<SymbolId, std::vector<StringRef>> lists;
  for (uint32_t place : contents.listEntries) {
    const ListEntry &entry = index.listEntries[place];
    lists[entry.list].push_back(writer.listEntries.at(entry.list)[entry.position]);
  }
  for (const auto &[list, entries] : lists)
    writeList(module.globals[list], entries);
  if (!lists.contains(index.find(compilerUsedName)))
    writeList({.name = compilerUsedName.str(),
               .section = "llvm.metadata",
               .linkage = Linkage::Appending,
               .isDefinition = true,
               .type = "[0 x ptr]"},
              {});
}

void PieceWriter::Piece::writeCall(SymbolId function) {
  globals += "  ";
  for (StringRef stretch : module.globals[function].callWithPoison(spellings[function].callee))
    text.copy(stretch, globals);
  globals += " noinline\n";
}

/// Up to LLVM 19 the back end crashes on a function that it is not to emit, so these are real ones.
/// Each makes one call and saves nothing, and so needs no more registers than its callee.
void PieceWriter::Piece::writeOrderFunctions() {
  for (auto [number, function] : enumerate(contents.enteredFirst)) {
    globals += ("define linkonce_odr hidden void @" + orderFunctionName + "." + Twine(number) +
                "() naked nounwind {\n")
                   .str();
    writeCall(function);
    globals += "  unreachable\n}\n";
  }
}

/// No pass changes this function, and the optimizer drops it once the inliner is done. The calls
/// are in the order of the piece, on which a key depends.
void PieceWriter::Piece::writeOtherCallers() {
  if (contents.calledElsewhere.empty())
    return;
  globals += "define available_externally void " + otherCallers.str() +
             "() convergent noinline optnone {\n";
  for (const NamedMember &member : members)
    if (binary_search(contents.calledElsewhere, member.symbol))
      writeCall(member.symbol);
  globals += "  ret void\n}\n";
}

std::string PieceWriter::Piece::writeNamedMetadata() {
  std::vector<EntryPlace> places = writer.commonEntries;
  // An entry about a function belongs only in a piece that has the function's body.
  for (const Member &member : members)
    if (member.isDefined() || !index[member.symbol].hasBody())
      append_range(places, writer.entriesAbout.lookup(member.symbol));
  sortUnique(places);

  std::string lines;
  for (ArrayRef<EntryPlace> rest = places; !rest.empty();) {
    uint32_t number = rest.consume_front().first;
    ArrayRef<EntryPlace> own =
        rest.take_while([&](EntryPlace place) { return place.first == number; });
    rest = rest.drop_front(own.size());
    const TextModule::NamedMetadata &list = module.namedMetadata[number];
    StringRef name = list.spelling.drop_front();
    if (is_contained(contents.omittedMetadata, name))
      continue;
    if (name == printfTableName && contents.emptiesPrintfTable && options.forKeys)
      own = {};
    // A link repeats what each of its inputs says.
    bool keepsRepeats =
        !options.forKeys || name == printfTableName || is_contained(objectMetadata, name);
    DenseSet<StringRef> seen;
    std::vector<std::string> entries;
    for (EntryPlace place : own)
      if (StringRef entry = list.entries[place.second]; seen.insert(entry).second || keepsRepeats)
        text.copy(entry, entries.emplace_back(), /*isInMetadata=*/true);
    lines += list.spelling.str() + " = !{" + join(entries, ", ") + "}\n";
  }
  return lines;
}

std::string PieceWriter::Piece::writeHeader() const {
  // Without a name of its own, a module is named after its file.
  StringRef source =
      options.forKeys || module.sourceLine.empty() ? "source_filename = \"\"" : module.sourceLine;
  std::string header = (source + "\n" + module.layoutLine + "\n" + module.tripleLine + "\n").str();
  if (contents.assembly == module.assembly)
    return header + module.assemblyLines.str() + '\n';
  for (StringRef line : split(contents.assembly, '\n'))
    if (!line.empty())
      header += module.assemblyKeyword.str() + " " + spellString(line) + '\n';
  return header;
}

Expected<std::string> PieceWriter::Piece::write() {
  writeOrderFunctions();
  for (const NamedMember &member : members)
    writeMember(member);
  for (SymbolId id : contents.droppedVariables)
    text.describe(module.globals[id]);
  writeOtherCallers();
  writeLists();
  std::string namedMetadata = writeNamedMetadata();
  // A node can name a global, whose declaration can have nodes of its own.
  for (size_t declared = 0; text.writeNodes() || declared < extras.size();) {
    for (; declared < extras.size(); ++declared) {
      uint32_t id = extras[declared];
      TextGlobal global = module.globals[id].isIntrinsic() ? module.globals[id] : declare(id);
      global.spelling = strings.save(spellings[id].address);
      print(global);
    }
  }
  if (missing)
    return makeError("internal error: a module refers to '" + module.globals[*missing].name +
                     "', which its layout lacks");

  std::string metadata = text.finishMetadata(), piece = writeHeader() + text.finishTypes();
  for (const auto &[name, kind] : comdats)
    piece += spellName('$', name) + " = comdat " + kind.str() + '\n';
  return piece + globals + text.finishAttributes() + namedMetadata + metadata;
}

PieceWriter::PieceWriter(const TextModule &module, const Index &index)
    : module(module), index(index), debugNodes(module) {
  for (SymbolId id : index.ids())
    if (index[id].isList())
      listEntries[id] = entriesOf(module.globals[id]);

  for (auto [number, list] : enumerate(module.namedMetadata)) {
    if (list.spelling == unitListSpelling)
      continue;
    commonEntries.emplace_back(number, noEntry);
    for (auto [position, entry] : enumerate(list.entries)) {
      std::optional<uint32_t> subject, node = module.firstIn(entry, Reference::Kind::Node);
      if (node && list.spelling != "!llvm.module.flags")
        subject = module.firstIn(module.nodes[*node], Reference::Kind::Address);
      if (subject && *subject < module.symbolCount)
        entriesAbout[*subject].emplace_back(number, position);
      else
        commonEntries.emplace_back(number, position);
    }
  }
}

Expected<std::string> PieceWriter::write(const Layout &layout, const PieceLayout &piece,
                                         const ExtractOptions &options, Renaming &renaming) const {
  return Piece(*this, layout, piece, options, renaming).write();
}

} // namespace kerf
