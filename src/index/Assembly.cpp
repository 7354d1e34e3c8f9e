// Assembly refers to things by name, out of LLVM's sight.
//
//   module asm ".macro PAUSE ... .endm"      every piece that uses PAUSE needs this
//   module asm ".globl magic; magic: ..."    exactly one piece may have this
//   module asm "seven: ..."                  and all users of `seven` must be in that piece
//
// This reads words, not any target's syntax. A word that only looks like a reference keeps more
// together than it had to, which is never wrong.

#include "index/Assembly.h"

#include "index/Index.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace kerf {
namespace {

bool isWordCharacter(char character) {
  return isAlnum(character) || character == '_' || character == '.' || character == '$' ||
         !isASCII(character);
}

/// Takes the word at the start of `text`, if there is one.
StringRef takeWord(StringRef &text) {
  text = text.ltrim(" \t\r\"");
  StringRef word = text.take_while(isWordCharacter);
  text = text.drop_front(word.size()).ltrim(" \t\r\"");
  return word;
}

SmallVector<StringRef> wordsOf(StringRef text) {
  SmallVector<StringRef> words;
  while (!(text = text.drop_until(isWordCharacter)).empty()) {
    words.push_back(takeWord(text));
    // '$' can also be the mark of an immediate.
    if (words.back().starts_with("$"))
      words.push_back(words.back().ltrim('$'));
  }
  return words;
}

bool isAssignment(StringRef first, StringRef rest) {
  return is_contained({".set", ".equ", ".equiv"}, first) || rest.starts_with("=");
}

struct Names {
  StringSet<> used, defined, exported;
  /// These names are defined but are not labels, so they can change and be tested.
  StringSet<> assigned;

  void add(StringRef text);
  bool definesLocally(StringRef name) const {
    return defined.contains(name) && !exported.contains(name);
  }
};

void Names::add(StringRef text) {
  used.insert_range(wordsOf(text));
  SmallVector<StringRef> statements;
  SplitString(text, statements, "\n;");
  for (StringRef rest : statements) {
    StringRef first = takeWord(rest);
    for (; !first.empty() && !rest.starts_with("::") && rest.consume_front(":");
         first = takeWord(rest))
      if (!isDigit(first.front()))
        defined.insert(first);
    if (is_contained({".globl", ".global", ".weak"}, first))
      exported.insert_range(wordsOf(rest));
    else if (rest.starts_with("="))
      assigned.insert(first);
    else if (isAssignment(first, rest) || is_contained({".macro", ".comm", ".lcomm"}, first))
      assigned.insert(takeWord(rest));
  }
  defined.insert_range(assigned.keys());
}

/// A statement is a macro, or a line outside any macro.
struct Statement {
  std::string text;
  bool repeatable;
};

std::vector<Statement> cutIntoStatements(StringRef assembly) {
  std::vector<Statement> statements;
  unsigned openMacros = 0;
  for (StringRef line : split(assembly.rtrim(), '\n')) {
    StringRef rest = line, first = takeWord(rest);
    bool isConstant = isAssignment(first, rest) && !is_contained(wordsOf(rest), ".");
    if (!openMacros)
      statements.push_back({"", (first == ".macro" || isConstant) && !line.contains(';')});
    (statements.back().text += line) += '\n';
    openMacros += first == ".macro";
    openMacros -= openMacros && (first == ".endm" || first == ".endmacro");
  }
  return statements;
}

class AssemblyLinker {
public:
  explicit AssemblyLinker(Index &index) : index(index) {}

  void readModuleAssembly();
  void linkModuleAssembly();
  void linkInlineAssembly();

private:
  SymbolId find(StringRef word) const;
  void linkWord(SymbolId user, StringRef word);

  Index &index;
  /// These are the names in the module's assembly that only one piece gets.
  Names unique;
  /// That assembly may affect any inline assembly, in ways that words do not show.
  bool opaque = false;
  /// The function whose inline assembly defines each name that it does not export.
  StringMap<SymbolId> definers;
};

SymbolId AssemblyLinker::find(StringRef word) const {
  SymbolId symbol = index.find(word);
  return symbol == noSymbol && word.consume_front(".L") ? index.find(word) : symbol;
}

void AssemblyLinker::readModuleAssembly() {
  static constexpr StringLiteral modeDirectives[] = {
      ".include",      ".if",   ".rept", ".irp", ".purgem", ".altmacro",
      ".intel_syntax", ".arch", ".cpu",  ".fpu", ".req",    ".option"};
  auto changesMode = [](StringRef word) {
    return any_of(modeDirectives, [&](StringRef mode) { return word.starts_with(mode); });
  };
  const std::string &assembly = index.assembly;
  if (assembly.empty())
    return;

  std::vector<Statement> statements = cutIntoStatements(assembly);
  for (const Statement &statement : statements)
    if (!statement.repeatable)
      unique.add(statement.text);
  opaque = index.triple.isNVPTX() || any_of(unique.used.keys(), changesMode);

  auto staysInOnePiece = [&](StringRef word) {
    return opaque || unique.defined.contains(word) || unique.exported.contains(word) ||
           find(word) != noSymbol;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (Statement &statement : statements) {
      if (statement.repeatable && any_of(wordsOf(statement.text), staysInOnePiece)) {
        statement.repeatable = false;
        unique.add(statement.text);
        changed = true;
      }
    }
  }
  for (const Statement &statement : statements)
    if (statement.repeatable)
      index.repeatableAssembly += statement.text;
}

void AssemblyLinker::linkModuleAssembly() {
  for (StringRef word : unique.used.keys())
    index.assemblySymbols.push_back(find(word));
  normalize(index.assemblySymbols);
  for (SymbolId named : index.assemblySymbols)
    index.symbols[named].namedInAssembly = true;
}

void AssemblyLinker::linkWord(SymbolId user, StringRef word) {
  Symbol &symbol = index.symbols[user];
  symbol.needsModuleAssembly |= unique.definesLocally(word);
  if (auto definer = definers.find(word); definer != definers.end())
    symbol.neighbours.push_back({definer->second, Reason::InlineAssembly});
}

void AssemblyLinker::linkInlineAssembly() {
  std::vector<std::pair<SymbolId, Names>> users;
  for (SymbolId id : index.ids()) {
    if (index[id].assembly.empty())
      continue;
    Names &names = users.emplace_back(id, Names()).second;
    for (StringRef text : index[id].assembly)
      names.add(text);
    for (StringRef name : names.defined.keys())
      if (names.definesLocally(name))
        definers.try_emplace(name, id);
  }

  for (auto &[id, names] : users) {
    Symbol &symbol = index.symbols[id];
    symbol.needsModuleAssembly |= opaque;
    // A second copy of the function would define its symbols again.
    if (any_of(names.defined.keys(), [&](StringRef name) { return names.exported.contains(name); }))
      symbol.neighbours.push_back({id, Reason::InlineAssembly});
    for (StringRef word : names.used.keys()) {
      if (!names.defined.contains(word) || names.assigned.contains(word))
        linkWord(id, word);
      if (SymbolId named = find(word); named != noSymbol) {
        index.symbols[named].namedInAssembly = true;
        symbol.addresses.push_back(named);
        if (index[named].isLocal())
          symbol.neighbours.push_back({named, Reason::InlineAssembly});
      }
    }
    normalize(symbol.addresses);
  }

  // IR reaches what assembly defines through a declaration.
  if (unique.used.empty() && definers.empty())
    return;
  for (SymbolId id : index.ids()) {
    Symbol &symbol = index.symbols[id];
    for (SymbolId used : concat<SymbolId>(symbol.calls, symbol.addresses)) {
      if (index[used].isDefinition)
        continue;
      linkWord(id, index[used].name);
      symbol.needsModuleAssembly |= opaque && unique.used.contains(index[used].name);
    }
  }
}

} // namespace

bool assemblyMaySpanFunctions(const Index &index) {
  return !index.assembly.empty() || any_of(index.symbols, [&](const Symbol &symbol) {
    auto isFunction = [&](SymbolId id) { return index[index.resolve(id)].hasBody(); };
    auto sharesLabel = [&](Neighbour neighbour) {
      return neighbour.reason == Reason::InlineAssembly && isFunction(neighbour.symbol);
    };
    return any_of(symbol.neighbours, sharesLabel) ||
           (!symbol.assembly.empty() && any_of(symbol.addresses, isFunction));
  });
}

void addAssemblyReferences(Index &index) {
  AssemblyLinker linker(index);
  linker.readModuleAssembly();
  linker.linkModuleAssembly();
  linker.linkInlineAssembly();
}

} // namespace kerf
