// A caller learns two things from a callee that was compiled before it: the registers that the
// callee leaves alone, and its resource figures, which are symbols of the assembler. A stand-in is
// a function of the callee's name that tells the back end the same:
//
//   define void @callee(...) naked {
//     call asm ".set callee.num_vgpr, 51", "={v0},={v1},={s4},{v50}"
//     unreachable
//   }
//
// Being `naked`, it saves no register, so its mask is exactly what its assembly writes. It also
// reads the callee's highest registers, which then count towards the module's maxima.
//
// Nothing is taken on trust. A probe calls each of the piece's own functions, and its machine IR
// shows the mask that callers get. A last function copies all figures into symbols of the object.
// These two make a summary. Before a summary is handed out, its stand-in is compiled and probed in
// the same way. Each use of it is then checked to have given its callers the figures.

#include "toolchain/StandIns.h"

#include "support/Words.h"
#include "target/amdgpu/ResourceSymbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace kerf {
namespace {

/// These are in the order of `figureNames` and of `Maxima`.
struct RegisterFile {
  /// The first is its name in a constraint, and the second in machine IR.
  StringLiteral letter, name;
};
constexpr RegisterFile registerFiles[] = {{"v", "vgpr"}, {"a", "agpr"}, {"s", "sgpr"}};
constexpr StringLiteral specialRegisters[] = {"vcc_lo", "vcc_hi", "exec_lo", "exec_hi", "m0"};
constexpr StringLiteral indirectCallFigure = figureNames[std::size(figureNames) - 1];

std::string probeName(size_t number) { return "kerf.probe." + utostr(number); }
std::string readoutName(size_t number) { return "kerf.figure." + utostr(number); }

std::string writeFunction(StringRef name, StringRef attributes, StringRef body) {
  return ("define void @" + name + "() naked noinline nounwind optnone " + attributes +
          " section \"" + codeScaffolding + "\" {\n" + body + "  unreachable\n}\n")
      .str();
}

std::string writeAssembly(StringRef text, StringRef constraints = "") {
  return "  call void asm sideeffect " + spellString(text) + ", " + spellString(constraints) +
         "()\n";
}

/// Returns code that counts as using `counts` registers of each kind, and changes none.
std::string readHighest(function_ref<int64_t(size_t file)> countOf) {
  std::string code;
  for (auto [number, file] : enumerate(registerFiles))
    if (int64_t count = countOf(number); count > 0)
      code += ("  call void asm sideeffect \"\", \"{" + file.letter + Twine(count - 1) +
               "}\"(i32 poison)\n")
                  .str();
  return code;
}

/// Returns code that changes the registers which the callee does. They are outputs, since LLVM
/// warns of a reserved register among the clobbers.
std::string changeRegisters(const CalleeFacts &callee) {
  auto changes = [&](const Twine &name) { return !callee.preserved.contains(name.str()); };
  std::vector<std::string> outputs;
  for (auto [file, figure] : zip(registerFiles, figureNames))
    for (int64_t number : seq<int64_t>(callee.figures.lookup(figure)))
      if (changes(file.name + Twine(number)))
        outputs.push_back(("={" + file.letter + Twine(number) + "}").str());
  for (StringRef name : specialRegisters)
    if (changes(name))
      outputs.push_back(("={" + name + "}").str());

  // Only the mask of a call to an unknown function has the trap handler's address. That call comes
  // first, or its implicit arguments would take registers of their own until then.
  std::string code = changes("tba") ? "  call void @kerf.unknown()\n" : "";
  if (!outputs.empty()) {
    std::string types = join(std::vector<StringRef>(outputs.size(), "i32"), ", ");
    code += "  %changed = call " + (outputs.size() > 1 ? "{" + types + "}" : types) +
            " asm sideeffect \"\", \"" + join(outputs, ",") + "\"()\n";
  }
  if (changes("scc"))
    code += writeAssembly("", "~{scc}");
  // No constraint names the mode register. This sets its two bits for rounding.
  if (changes("mode"))
    code += "  call void @llvm.amdgcn.s.setreg(i32 2049, i32 0)\n";
  return code;
}

/// Callers need the callee's own attributes. `optnone` halves the time that a stand-in takes.
std::string attributesOfStandIn(const TextModule &piece, const TextGlobal &callee) {
  std::string attributes = "naked noinline optnone";
  if (std::optional<uint32_t> group =
          piece.firstIn(callee.attributes, Reference::Kind::Attributes)) {
    SmallVector<Token, 32> tokens = tokenize(piece.attributeGroups[*group]);
    for (const Token &token : inside(tokens))
      if (!hasWord("alwaysinline minsize optdebug optsize", token.text))
        (attributes += ' ') += token.text;
  }
  return attributes;
}

StringMap<int64_t> readAbsoluteSymbols(StringRef object) {
  StringMap<int64_t> values;
  if (auto file = expectedToOptional(object::ELF64LEObjectFile::create({object, ""})))
    for (object::ELFSymbolRef symbol : file->symbols())
      if (expectedToOptional(symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Absolute)
        values[expectedToOptional(symbol.getName()).value_or("")] =
            static_cast<int64_t>(cantFail(symbol.getValue()));
  return values;
}

} // namespace

std::string findObstacleToStandIns(const Index &index) {
  for (const Symbol &symbol : index.symbols) {
    if (!symbol.hasBody())
      continue;
    if (any_of(symbol.calls, [&](SymbolId callee) { return index[callee].isIndirect(); }))
      return "'" + symbol.name + "' calls a function through an alias";
    // A local function gets a name and loses its prefix when it is promoted, but a kernel is not.
    bool keepsName = symbol.isEntryPoint() || !symbol.isLocal();
    auto isPlain = [](char letter) { return isAlnum(letter) || letter == '_' || letter == '.'; };
    if (!all_of(symbol.name, isPlain) ||
        (keepsName && (symbol.name.empty() || symbol.linkage == Linkage::Private)))
      return "assembly cannot name the function '" + symbol.name + "'";
  }
  return "";
}

TaskRequest requestStandInsAlone(const TextModule &piece, const Index &index,
                                 std::vector<Summary> summaries) {
  std::string text = (piece.layoutLine + "\n" + piece.tripleLine + "\n").str();
  for (const TextModule::Type &type : piece.types)
    text += (type.spelling + " = type " + type.body + "\n").str();
  for (const Summary &summary : summaries) {
    TextGlobal declaration = piece.globals[index.find(summary.function)];
    declaration.reduceToDeclaration();
    declaration.print([&](StringRef stretch) { text += stretch; });
  }
  // A piece numbers its groups in order.
  for (auto [number, group] : enumerate(piece.attributeGroups))
    text += ("attributes #" + Twine(number) + " = " + group + "\n").str();
  return {.module = std::move(text), .callees = std::move(summaries)};
}

StandIns::StandIns(const TextModule &piece, const Index &index, const TaskRequest &request,
                   const FigureSymbols &symbols)
    : piece(piece), index(index), request(request), symbols(symbols) {
  for (const Summary &callee : request.callees) {
    SymbolId id = index.find(callee.function);
    if (id == noSymbol)
      continue;
    CalleeFacts summary = CalleeFacts::decode(callee.contents), wanted = summary;
    if (request.maxima && summary.figures.lookup(indirectCallFigure))
      for (auto [suffix, maximum] : zip(figureNames, *request.maxima))
        if (auto figure = wanted.figures.find(suffix); figure != wanted.figures.end())
          figure->second = std::max(figure->second, maximum);
    functions.push_back({id, symbols.externalPrefix + callee.function, wanted, summary});
  }
  StringSet<> savingNothing(from_range, request.savingNothing);
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (!symbol.hasBody() || !symbol.isDefinedForLinker())
      continue;
    bool savesNothing = savingNothing.contains(symbol.name);
    StringRef prefix =
        savesNothing || symbol.isLocal() ? symbols.localPrefix : symbols.externalPrefix;
    functions.push_back(
        {.id = id, .symbol = prefix.str() + symbol.name, .savesNothing = savesNothing});
  }
}

/// A mask takes as long to print as a few hundred instructions take to compile. So a stand-in,
/// whose mask depends on nothing around it, is probed only where no real function is.
bool StandIns::isProbed(const Function &function) const {
  return function.wanted ? functions.back().wanted.has_value() : !index[function.id].isEntryPoint();
}

std::string StandIns::copyAttributes(SymbolId function, ArrayRef<StringRef> names) const {
  std::string attributes;
  for (StringRef name : names)
    if (std::optional<StringRef> value = index.attribute(function, name))
      attributes += spellString(name) + "=" + spellString(*value) + " ";
  return attributes;
}

std::string StandIns::writeBody(const Function &standIn) const {
  std::string figures;
  for (const std::string &suffix : symbols.suffixes)
    figures += ".set " + standIn.symbol + suffix + ", " +
               itostr(standIn.wanted->figures.lookup(suffix)) + "\n";
  return "entry:\n" + writeAssembly(figures) + changeRegisters(*standIn.summary) +
         readHighest(
             [&](size_t file) { return standIn.summary->figures.lookup(figureNames[file]); }) +
         "  unreachable\n}";
}

/// The probe also keeps alive a function that has been made local.
std::string StandIns::writeProbe(size_t number) const {
  const TextGlobal &callee = piece.globals[functions[number].id];
  return writeFunction(probeName(number),
                       copyAttributes(functions[number].id, {"target-cpu", "target-features"}),
                       "  " + join(callee.callWithPoison(callee.spelling), "") + " noinline\n");
}

/// This is the last function that is compiled. It also raises the maxima to the whole program's.
std::string StandIns::writeReadout() const {
  std::string text;
  size_t count = 0;
  for (const std::string &maximum : symbols.maxima)
    text += ".set " + readoutName(count++) + ", " + maximum + "\n";
  for (const Function &function : functions)
    for (const std::string &suffix : symbols.suffixes)
      text += ".set " + readoutName(count++) + ", " + function.symbol + suffix + "\n";
  return writeFunction("kerf.readout", copyAttributes(functions.back().id, {"target-cpu"}),
                       writeAssembly(text) + readHighest([&](size_t file) {
                         return request.maxima ? (*request.maxima)[file] : 0;
                       }));
}

void StandIns::addTo(Scaffolding &scaffolding) const {
  if (functions.empty())
    return;
  for (auto [number, function] : enumerate(functions)) {
    TextGlobal global = piece.globals[function.id];
    if (function.wanted) {
      std::string body = writeBody(function),
                  attributes = "#" + utostr(piece.attributeGroups.size() + number);
      scaffolding.append("attributes " + attributes + " = { " + attributesOfStandIn(piece, global) +
                         " }\n");
      global.isDefinition = true;
      global.body = body;
      global.attributes = attributes;
      global.section = codeScaffolding;
      scaffolding.replace(global);
      // The assembler lets `.set` replace only a value that an earlier `.set` gave.
      for (const std::string &suffix : symbols.suffixes)
        scaffolding.append("module asm " + spellString(".set " + function.symbol + suffix + ", 0") +
                           "\n");
    } else if (function.savesNothing) {
      scaffolding.makeLocalMeanwhile(global);
    }
    if (isProbed(function))
      scaffolding.append(writeProbe(number));
  }
  scaffolding.append(writeReadout() + "declare hidden void @kerf.unknown()\n");
  if (!index.intrinsics.contains("llvm.amdgcn.s.setreg"))
    scaffolding.append("declare void @llvm.amdgcn.s.setreg(i32, i32)\n");
}

std::vector<std::string> StandIns::lldOptions() const {
  std::vector<std::string> probes;
  for (auto [number, function] : enumerate(functions))
    if (isProbed(function))
      probes.push_back(probeName(number));
  return optionsToPrintMasks(probes);
}

/// Returns what is wrong with the function as the back end compiled it, or nothing.
std::string StandIns::check(const Function &function,
                            const DenseMap<SymbolId, CalleeFacts> &observed) const {
  const Symbol &symbol = index[function.id];
  const CalleeFacts &own = observed.at(function.id);
  if (isProbed(function) && own.preserved.empty())
    return "lld printed no register mask for '" + symbol.name + "'";
  if (function.wanted) {
    for (const std::string &name : own.preserved)
      if (!function.wanted->preserved.contains(name))
        return "the stand-in for '" + symbol.name + "' does not change " + name;
    if (own.figures != function.wanted->figures)
      return "the stand-in for '" + symbol.name + "' has other figures";
  }
  for (SymbolId callee : symbol.calls)
    if (!index[callee].isDefinition && observed.contains(callee))
      for (const std::string &suffix : symbols.suffixes)
        if (own.figures.lookup(suffix) < observed.at(callee).figures.lookup(suffix))
          return "the figures of '" + symbol.name + "' do not cover those of '" +
                 index[callee].name + "'";
  if (symbol.isEntryPoint() && own.figures.lookup(indirectCallFigure) && !request.maxima)
    return "the back end added a call to '" + symbol.name + "'";
  return "";
}

void StandIns::read(StringRef object, std::string &messages, TaskResult &result) const {
  if (functions.empty())
    return;
  auto giveUp = [&](const std::string &reason) {
    if (result.needsWholeModule.empty())
      result.needsWholeModule = reason;
  };
  StringMap<int64_t> values = readAbsoluteSymbols(object);
  size_t count = 0;
  auto next = [&](const Twine &name) {
    auto found = values.find(readoutName(count++));
    if (found == values.end())
      giveUp(("the resource symbol '" + name + "' cannot be evaluated").str());
    return found == values.end() ? 0 : found->second;
  };

  for (auto [name, maximum] : zip(symbols.maxima, result.maxima))
    maximum = next(name);
  auto masks = takePrintedMasks(messages);
  DenseMap<SymbolId, CalleeFacts> observed;
  for (auto [number, function] : enumerate(functions)) {
    CalleeFacts &facts = observed[function.id];
    facts.preserved = std::move(masks[probeName(number)]);
    for (const std::string &suffix : symbols.suffixes)
      facts.figures[suffix] = next(function.symbol + suffix);
  }

  Maxima least = request.maxima.value_or(Maxima());
  for (const Function &function : functions) {
    giveUp(check(function, observed));
    if (function.summary)
      for (size_t file : seq(std::size(registerFiles)))
        least[file] = std::max(least[file], function.summary->figures.lookup(figureNames[file]));
    else if (index[function.id].isCallable())
      result.summaries.push_back({index[function.id].name, observed[function.id].encode()});
  }
  for (auto [name, own, wanted] : zip(symbols.maxima, result.maxima, least))
    if (own < wanted)
      giveUp("stand-ins cannot raise the resource symbol '" + name + "'");
}

} // namespace kerf
