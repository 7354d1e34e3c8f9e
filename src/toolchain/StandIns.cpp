// A piece gets a stand-in (`StandInCode.h`) for each callee that another piece has, and nothing
// about them is taken on trust. A probe calls each function that other pieces do, and its machine
// IR shows the mask that callers get. A last function copies all figures into symbols of the
// object. These two make a summary, which is handed out only if a stand-in can change all that the
// function does. Each use of it is then checked to have the figures.
//
// LLVM 19 has no resource symbols. There a probe is a gauge, which shows the figures too.

#include "toolchain/StandIns.h"

#include "target/amdgpu/ResourceSymbols.h"
#include "toolchain/Gauges.h"
#include "toolchain/StandInCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral gaugeOfMaxima = "kerf.gauge.maxima";

std::string readoutName(size_t number) { return "kerf.figure." + utostr(number); }

std::string writeFunction(StringRef name, StringRef attributes, StringRef body) {
  return ("define void @" + name + "() naked noinline nounwind optnone " + attributes +
          " section \"" + codeScaffolding + "\" {\n" + body + "  unreachable\n}\n")
      .str();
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
    // The layout names a function that it promotes or that is exported, but not a local kernel.
    if (!isPlainName(symbol.name) ||
        (symbol.name.empty() && symbol.isEntryPoint() && symbol.isLocal()))
      return "assembly cannot name the function '" + symbol.name + "'";
  }
  return "";
}

StandIns::StandIns(const TextModule &piece, const Index &index, const TaskRequest &request,
                   const FigureSymbols &symbols)
    : piece(piece), index(index), request(request), symbols(symbols) {
  for (const Summary &callee : request.callees) {
    SymbolId id = index.find(callee.function);
    if (id == noSymbol)
      continue;
    CalleeFacts summary = CalleeFacts::decode(callee.facts), wanted = summary;
    if (request.maxima && summary.figures.lookup(indirectCallFigure))
      for (auto [suffix, maximum] : zip(figureNames, *request.maxima))
        if (auto figure = wanted.figures.find(suffix); figure != wanted.figures.end())
          figure->second = std::max(figure->second, maximum);
    functions.push_back({id, symbols.externalPrefix + callee.function, wanted, summary});
  }
  addOwnFunctions();
  if (model == noSymbol && !functions.empty()) {
    model = functions.front().id;
    for (Function &standIn : functions)
      standIn.isProbed = true;
  }
}

/// The optimizer may drop any function but a shared callee or an exported kernel.
void StandIns::addOwnFunctions() {
  StringMap<const SharedCallee *> shared;
  for (const SharedCallee &callee : request.sharedCallees)
    shared[callee.function] = &callee;
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (!symbol.hasBody() || !symbol.isDefinedForLinker())
      continue;
    model = id;
    const SharedCallee *callee = shared.lookup(symbol.name);
    bool isCalled = callee && callee->isCalled, savesNothing = callee && callee->savesNothing;
    if (optimizes(request.work) && !isCalled &&
        !(symbol.isKernel() && !symbol.isDiscardableIfUnused() && isPlainName(symbol.name)))
      continue;
    std::string prefix =
        savesNothing || symbol.isLocal() ? symbols.localPrefix : symbols.externalPrefix;
    if (symbol.linkage == Linkage::Private)
      prefix += index.privatePrefix;
    functions.push_back({.id = id,
                         .symbol = prefix + symbol.name,
                         .savesNothing = savesNothing,
                         .isProbed = isCalled});
  }
}

std::string StandIns::processorOf(SymbolId function) const {
  std::string attributes;
  for (StringRef name : {"target-cpu", "target-features"})
    if (std::optional<StringRef> value = index.attribute(function, name))
      attributes += spellString(name) + "=" + spellString(*value) + " ";
  return attributes;
}

std::string StandIns::probeName(size_t number) const {
  return (symbols.areLacking() ? gaugePrefix.str() : "kerf.probe.") + utostr(number);
}

/// The probe also keeps alive a function that has been made local.
std::string StandIns::writeProbe(size_t number, SymbolId like, StringRef call) const {
  std::string attributes = processorOf(like), body = ("  " + call + " noinline\n").str();
  return symbols.areLacking() ? writeGauge(probeName(number), attributes, body)
                              : writeFunction(probeName(number), attributes, body);
}

/// Returns whether a gauge must tell the maxima, because other pieces may call this one's
/// functions.
bool StandIns::gaugesMaxima() const {
  auto defines = [&](bool (Symbol::*kind)() const) {
    return any_of(index.symbols,
                  [&](const Symbol &each) { return each.hasBody() && (each.*kind)(); });
  };
  if (!symbols.areLacking())
    return false;
  return !defines(&Symbol::isEntryPoint) ||
         (optimizes(request.work) ? !request.sharedCallees.empty() && !request.maxima
                                  : defines(&Symbol::isCallable));
}

Maxima StandIns::leastMaxima() const {
  Maxima least = request.maxima.value_or(Maxima());
  for (const Function &function : functions)
    if (function.summary)
      for (size_t file : seq(registerFileCount))
        least[file] = std::max(least[file], function.summary->figures.lookup(figureNames[file]));
  return least;
}

/// This is the last function that is compiled. It also raises the maxima to the whole program's,
/// and to the callees'. At -O0 that changes registers, so a stand-in cannot do it itself.
std::string StandIns::writeReadout() const {
  std::string text;
  size_t count = 0;
  for (const std::string &maximum : symbols.maxima)
    text += ".set " + readoutName(count++) + ", " + maximum + "\n";
  for (const Function &function : functions)
    for (const std::string &suffix : symbols.suffixes)
      text += ".set " + readoutName(count++) + ", " + function.symbol + suffix + "\n";
  return writeFunction("kerf.readout", processorOf(model),
                       writeAssembly(text) + readHighest(leastMaxima()));
}

void StandIns::addTo(Scaffolding &scaffolding) const {
  if (model == noSymbol)
    return;
  for (auto [number, function] : enumerate(functions)) {
    TextGlobal global = piece.globals[function.id];
    if (function.wanted) {
      std::string own = attributesOfStandIn(piece, global),
                  attributes = "#" + utostr(piece.attributeGroups.size() + number),
                  body = symbols.areLacking()
                             ? writeBodyWithFrame(*function.summary, global.type, own)
                             : writeBodyWithSymbols(*function.wanted, *function.summary,
                                                    function.symbol, global.type, symbols.suffixes);
      scaffolding.append("attributes " + attributes + " = { " + own + " }\n");
      global.isDefinition = true;
      global.body = body;
      global.attributes = attributes;
      global.section = codeScaffolding;
      scaffolding.replace(global);
      // The assembler lets `.set` replace only a value that an earlier `.set` gave.
      for (const std::string &suffix : symbols.suffixes)
        scaffolding.append("module asm " + spellString(".set " + function.symbol + suffix + ", 0") +
                           "\n");
    } else if (function.savesNothing && optimizes(request.work)) {
      scaffolding.expectLocal(global.name);
    } else if (function.savesNothing) {
      scaffolding.makeLocalMeanwhile(global);
    }
    if (const TextGlobal &callee = piece.globals[function.id]; function.isProbed)
      scaffolding.append(
          writeProbe(number, function.id, join(callee.callWithPoison(callee.spelling), "")));
  }
  // A function that changes nothing shows which registers there are.
  bool hasProbes = any_of(functions, std::mem_fn(&Function::isProbed));
  if (hasProbes || gaugesMaxima())
    scaffolding.append(writeFunction("kerf.idle", processorOf(model), "") +
                       (symbols.areLacking() ? writeCalibration(processorOf(model)) : ""));
  if (hasProbes)
    scaffolding.append(writeProbe(functions.size(), model, "call void @kerf.idle()"));
  if (gaugesMaxima())
    scaffolding.append(writeGauge(gaugeOfMaxima, processorOf(model), "  call void %target()\n"));
  scaffolding.append(writeReadout() + "declare hidden void @kerf.unknown()\n");
  if (!index.intrinsics.contains("llvm.amdgcn.s.setreg"))
    scaffolding.append("declare void @llvm.amdgcn.s.setreg(i32, i32)\n");
}

std::vector<std::string> StandIns::llvmOptions() const {
  std::vector<std::string> probes;
  for (auto [number, function] : enumerate(functions))
    if (function.isProbed)
      probes.push_back(probeName(number));
  if (!probes.empty())
    probes.push_back(probeName(functions.size()));
  return optionsToPrintMasks(probes);
}

/// Returns what is wrong with the function as the back end compiled it, or nothing.
std::string StandIns::check(const Function &function,
                            const DenseMap<SymbolId, CalleeFacts> &observed) const {
  const Symbol &symbol = index[function.id];
  const CalleeFacts &own = observed.at(function.id);
  if (function.isProbed && own.preserved.empty())
    return "the back end printed no register mask for '" + symbol.name + "'";
  if (function.wanted) {
    for (const std::string &name : own.preserved)
      if (!function.wanted->preserved.contains(name))
        return "the stand-in for '" + symbol.name + "' does not change " + name;
    if (own.figures != function.wanted->figures && (function.isProbed || !symbols.areLacking()))
      return "the stand-in for '" + symbol.name + "' has other figures";
  }
  for (SymbolId callee : symbol.calls)
    if (!optimizes(request.work) && !index[callee].isDefinition && observed.contains(callee))
      for (const std::string &suffix : symbols.suffixes)
        if (own.figures.lookup(suffix) < observed.at(callee).figures.lookup(suffix))
          return "the figures of '" + symbol.name + "' do not cover those of '" +
                 index[callee].name + "'";
  if (symbol.isEntryPoint() && own.figures.lookup(indirectCallFigure) && !request.maxima)
    return "the back end added a call to '" + symbol.name + "'";
  return "";
}

Error StandIns::read(StringRef processor, std::string &messages, TaskResult &result) const {
  if (model == noSymbol)
    return Error::success();
  auto giveUp = [&](const std::string &reason) {
    if (result.needsWholeModule.empty())
      result.needsWholeModule = reason;
  };
  StringMap<int64_t> values = readAbsoluteSymbols(result.code);
  size_t count = 0;
  auto next = [&](const Twine &name) {
    auto found = values.find(readoutName(count++));
    if (found == values.end())
      giveUp(("the resource symbol '" + name + "' cannot be evaluated").str());
    return found == values.end() ? 0 : found->second;
  };

  // The readout has the features of one of the piece's functions, and shares its fate.
  if (!symbols.maxima.empty() && !values.contains(readoutName(0)))
    giveUp("the back end removed a function for a feature that the processor lacks");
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

  if (symbols.areLacking()) {
    auto gauges = takeGauges(result.code, processor);
    if (!gauges)
      return gauges.takeError();
    for (auto [number, function] : enumerate(functions))
      if (function.isProbed &&
          (observed[function.id].figures = gauges->lookup(probeName(number))).empty())
        giveUp("the gauge of '" + index[function.id].name + "' has no metadata");
    if (gaugesMaxima() && !gauges->contains(gaugeOfMaxima))
      giveUp("the gauge of the maxima has no metadata");
    for (size_t file : seq(registerFileCount))
      result.maxima[file] = gauges->lookup(gaugeOfMaxima).lookup(figureNames[file]);
  }

  CalleeFacts all{.preserved = std::move(masks[probeName(functions.size())])};
  Maxima least = leastMaxima();
  for (const Function &function : functions) {
    giveUp(check(function, observed));
    if (function.summary || !function.isProbed)
      continue;
    const std::string &name = index[function.id].name;
    if (all.preserved.empty())
      giveUp("the back end printed no register mask for an empty function");
    else if (std::string left = findUnchangeable(observed[function.id], all); !left.empty())
      giveUp("the stand-in for '" + name + "' does not change " + left);
    result.summaries.push_back({name, observed[function.id].encode()});
  }
  if (!symbols.areLacking() || gaugesMaxima())
    for (auto [name, own, wanted] : zip(maximumNames, result.maxima, least))
      if (own < wanted)
        giveUp(("stand-ins cannot raise '" + name + "'").str());
  return Error::success();
}

} // namespace kerf
