// Checks that the indexers of bitcode and of text agree on each module that it is given.
//
// The text indexer knows no instruction's meaning, so it may say more of three things: what is
// read, what may use printf's buffer, and which functions a call through a table needs.

#include "ir/NativeProgram.h"
#include "target/amdgpu/Machine.h"
#include "text/TextProgram.h"

#include "llvm/IR/Module.h"

#include <map>
#include <set>

using namespace llvm;
using namespace kerf;

namespace {

class Comparison {
public:
  Comparison(const Index &bitcode, const Index &text) : bitcode(bitcode), text(text) {}

  std::vector<std::string> run();

private:
  void demand(bool holds, const Twine &what) {
    if (!holds)
      problems.push_back((subject + ": " + what).str());
  }
  void compareModule();
  void compareFacts(const Symbol &theirs, const Symbol &ours);
  void compareReferences(const Symbol &theirs, const Symbol &ours);

  const Index &bitcode, &text;
  std::string subject = "the module";
  std::vector<std::string> problems;
};

#define DEMAND_SAME(field) demand(theirs.field == ours.field, #field)

void Comparison::compareModule() {
  const Index &theirs = bitcode, &ours = text;
  DEMAND_SAME(triple);
  DEMAND_SAME(privatePrefix);
  DEMAND_SAME(assembly);
  DEMAND_SAME(namedMetadata);
  DEMAND_SAME(moduleFlags);
  DEMAND_SAME(assemblySymbols);
  DEMAND_SAME(symbols.size());
  // A debug intrinsic is declared in bitcode only.
  for (StringRef name : theirs.intrinsics.keys())
    demand(ours.intrinsics.contains(name) || name.starts_with("llvm.dbg."), name);
  auto fieldsOf = [](const ListEntry &entry) {
    return std::tie(entry.list, entry.position, entry.kind, entry.subject, entry.symbols);
  };
  demand(std::ranges::equal(theirs.listEntries, ours.listEntries, {}, fieldsOf, fieldsOf), "lists");
}

void Comparison::compareFacts(const Symbol &theirs, const Symbol &ours) {
  DEMAND_SAME(name);
  DEMAND_SAME(comdat);
  DEMAND_SAME(section);
  DEMAND_SAME(kind);
  DEMAND_SAME(linkage);
  DEMAND_SAME(visibility);
  DEMAND_SAME(entry);
  DEMAND_SAME(list);
  DEMAND_SAME(isDefinition);
  DEMAND_SAME(isInterposable);
  DEMAND_SAME(isExact);
  DEMAND_SAME(hasUnnamedAddress);
  DEMAND_SAME(hasFunctionType);
  DEMAND_SAME(isAssociated);
  DEMAND_SAME(isPlainAlias);
  DEMAND_SAME(addressSpace);
  DEMAND_SAME(bytes);
  DEMAND_SAME(isConstant);
  DEMAND_SAME(isExternallyInitialized);
  DEMAND_SAME(hasBlankValue);
  DEMAND_SAME(hasAbsoluteAddress);
  DEMAND_SAME(holdsNamedBarrier);
  DEMAND_SAME(isStaticLocal);
  DEMAND_SAME(instructions);
  DEMAND_SAME(isNoInline);
  DEMAND_SAME(isNoRecurse);
  DEMAND_SAME(sanitizesAddresses);
  DEMAND_SAME(inlinesCalls);
  DEMAND_SAME(callsUnknown);
  DEMAND_SAME(accessesMemory);
  DEMAND_SAME(assembly);
  demand(bitcode.attributeSets[theirs.attributes] == text.attributeSets[ours.attributes],
         "attributes");
  demand(ours.mayUsePrintfBuffer >= theirs.mayUsePrintfBuffer, "mayUsePrintfBuffer");
}

void Comparison::compareReferences(const Symbol &theirs, const Symbol &ours) {
  DEMAND_SAME(calls);
  DEMAND_SAME(tailCalls);
  DEMAND_SAME(looseCalls);
  DEMAND_SAME(hintedCalls);
  DEMAND_SAME(callOrder);
  DEMAND_SAME(addresses);
  DEMAND_SAME(mentions);
  DEMAND_SAME(addressTaken);
  demand(std::ranges::includes(ours.loads, theirs.loads), "loads");
  for (SymbolId id : theirs.indexedLoads)
    demand(is_contained(ours.indexedLoads, id) || is_contained(ours.loads, id), "indexedLoads");

  auto neighboursOf = [](const Symbol &symbol) {
    std::map<Reason, std::set<SymbolId>> sets;
    for (Neighbour neighbour : symbol.neighbours)
      sets[neighbour.reason].insert(neighbour.symbol);
    return sets;
  };
  auto wanted = neighboursOf(theirs), found = neighboursOf(ours);
  for (Reason reason : {Reason::CalleeInTable, Reason::AliasedVariable})
    if (std::ranges::includes(found[reason], wanted[reason]))
      found[reason] = wanted[reason];
  demand(wanted == found, "neighbours");
}

std::vector<std::string> Comparison::run() {
  compareModule();
  for (auto [theirs, ours] : zip(bitcode.symbols, text.symbols)) {
    subject = "@" + theirs.name;
    compareFacts(theirs, ours);
    compareReferences(theirs, ours);
  }
  return problems;
}

Expected<std::string> print(const Source &source) {
  LLVMContext context;
  Expected<std::unique_ptr<Module>> module = source.open(context);
  if (Error error = module ? (*module)->materializeAll() : module.takeError())
    return error;
  std::string text;
  raw_string_ostream(text) << **module;
  return text;
}

/// Returns no problems for a module that is not valid, as some tests' are not.
std::optional<std::vector<std::string>> compare(StringRef path) {
  std::unique_ptr<MemoryBuffer> file = cantFail(readInput(path));
  std::optional<Source> source =
      expectedToOptional(Source::fromBuffer(*file, {}, defaultDataLayout));
  std::optional<std::unique_ptr<NativeProgram>> bitcode =
      source ? expectedToOptional(NativeProgram::load(std::move(*source), 1, {})) : std::nullopt;
  if (!bitcode)
    return std::nullopt;
  Expected<std::unique_ptr<TextProgram>> text =
      TextProgram::read(path, cantFail(print((*bitcode)->source())), 1);
  if (!text)
    return std::vector{toString(text.takeError())};
  return Comparison((*bitcode)->index(), (*text)->index()).run();
}

} // namespace

int main(int count, char **arguments) {
  unsigned agreed = 0, differed = 0, invalid = 0;
  for (StringRef path : ArrayRef(arguments, count).drop_front()) {
    std::optional<std::vector<std::string>> problems = compare(path);
    ++(!problems ? invalid : problems->empty() ? agreed : differed);
    for (const std::string &problem : problems.value_or(std::vector<std::string>()))
      outs() << path << ": " << problem << '\n';
  }
  outs() << agreed << " agree, " << differed << " differ, " << invalid << " are not valid\n";
  return differed || !agreed;
}
