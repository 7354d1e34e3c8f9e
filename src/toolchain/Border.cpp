// The optimizer must learn a callee's attributes, and the back end its registers. One function
// cannot tell both: AMDGPU's attributor believes only a definition that it may optimize, and a
// stand-in is `naked`. So while the optimizer runs, calls go through a relay,
//
//   define internal i32 @kerf.call.0(i32 %a0) noinline <the callee's final attributes> {
//     %result = call i32 @callee(i32 %a0)
//     ret i32 %result
//   }
//
// which passes at the end of the pipeline inline. One run of the toolchain then does it all.
//
// A shared callee is external while it is optimized, so that it keeps the signature which other
// pieces call. It is told what its callers have in common, and is made local only by the last pass.

#include "toolchain/Border.h"

#include "support/Words.h"
#include "text/Edits.h"
#include "toolchain/Scaffolding.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral relayName = "kerf.call.";

/// Inlining takes from a caller each of these that its callee lacks.
constexpr StringLiteral permissions =
    R"(mustprogress "approx-func-fp-math"="true" "less-precise-fpmad"="true" )"
    R"("no-infs-fp-math"="true" "no-nans-fp-math"="true" "no-signed-zeros-fp-math"="true" )"
    R"("unsafe-fp-math"="true")";

bool isAddressSpace(StringRef common) { return common.starts_with("addrspace"); }

StringMap<const TextGlobal *> findFunctions(const TextModule &module) {
  StringMap<const TextGlobal *> functions;
  for (const TextGlobal &global : module.globals)
    if (global.kind == SymbolKind::Function)
      functions[global.name] = &global;
  return functions;
}

StringRef attributesOf(const TextModule &module, const TextGlobal &function) {
  std::optional<uint32_t> group = module.firstIn(function.attributes, Reference::Kind::Attributes);
  return group ? module.attributeGroups[*group].drop_front().drop_back().trim() : "";
}

/// A parameter as a header has it. Each piece has its own names for types, so only the attributes
/// that name none can travel.
struct SpelledParameter {
  std::string typed, untyped;
  StringRef name;
};

std::vector<SpelledParameter> parametersOf(const TextGlobal &function) {
  std::vector<SpelledParameter> parameters;
  SmallVector<Token, 32> tokens = tokenize(function.parameters);
  for (Tokens rest : splitAtCommas(inside(tokens))) {
    SpelledParameter &parameter = parameters.emplace_back(textOf(takeType(rest)).str());
    if (!rest.empty() && rest.back().kind == Token::Kind::Local)
      parameter.name = rest.consume_back().text;
    while (!rest.empty()) {
      bool hasType = hasWord("byref sret elementtype inalloca preallocated", rest.front().text);
      (hasType ? parameter.typed : parameter.untyped) +=
          " " + textOf(takeKeyword(rest, rest.front().text)).str();
    }
  }
  return parameters;
}

/// The fields are the convention, the function's attributes, and then each parameter's.
std::string packAttributes(const TextModule &module, const TextGlobal &function) {
  Record fields = {function.convention.str(), attributesOf(module, function).str()};
  for (const SpelledParameter &parameter : parametersOf(function))
    fields.push_back(parameter.untyped);
  return pack(fields);
}

class BorderWriter {
public:
  explicit BorderWriter(const TextModule &piece)
      : piece(piece), functions(findFunctions(piece)), groups(piece.attributeGroups.size()) {}

  void addCallee(const Summary &callee, size_t number, bool needsBody);
  void addSharedCallee(const SharedCallee &callee);
  std::string finish();

private:
  std::string addGroup(const Twine &attributes);
  void replaceParameter(const TextGlobal &function, StringRef name, StringRef value);

  const TextModule &piece;
  StringMap<const TextGlobal *> functions;
  DenseMap<const TextGlobal *, std::string> relays;
  size_t groups;
  std::vector<Edit> edits;
  std::string appended;
};

std::string BorderWriter::addGroup(const Twine &attributes) {
  std::string name = "#" + utostr(groups++);
  appended += ("attributes " + name + " = { " + attributes + " }\n").str();
  return name;
}

void BorderWriter::addCallee(const Summary &callee, size_t number, bool needsBody) {
  const TextGlobal &declared = *functions.at(callee.function);
  std::vector<SpelledParameter> parameters = parametersOf(declared);
  Record known = unpack(callee.attributes).value_or(Record());
  known.resize(parameters.size() + 2);
  std::vector<std::string> spelled;
  for (auto [place, parameter] : enumerate(parameters))
    spelled.push_back(parameter.typed + known[place + 2] + " %a" + utostr(place));
  std::string list = "(" + join(spelled, ", ") + ")", attributes = addGroup(known[1]);

  TextGlobal function = declared;
  function.convention = known[0];
  function.parameters = list;
  function.attributes = attributes;
  // LLVM gives the caller of a mere declaration the LDS of every function whose address is taken.
  if (needsBody) {
    std::string opaque = "naked noinline optnone";
    for (const Token &token : tokenize(known[1]))
      if (!hasWord("alwaysinline minsize optdebug optsize", token.text))
        (opaque += ' ') += token.text;
    function.attributes = attributes = addGroup(opaque);
    function.isDefinition = true;
    function.section = codeScaffolding;
    function.body = "  unreachable\n}";
  }
  edits.push_back({declared.text, function.toText()});

  std::string own = "noinline " + permissions.str();
  for (const Token &token : tokenize(known[1]))
    if (!hasWord("minsize optdebug optnone optsize", token.text))
      (own += ' ') += token.text;
  std::string relay = relays[&declared] = ("@" + relayName + Twine(number)).str();
  std::string head = known[0] + " " + declared.type.str() + " ", group = addGroup(own);
  bool returns = declared.type != "void";
  // A function that saves no registers must return to its caller, whose own caller counts on them.
  appended += "define internal " + head + relay + list + " " + group + " {\n  " +
              (returns ? "%result = " : "") + (callee.savesNothing ? "notail call " : "call ") +
              head + declared.spelling.str() + list + "\n  ret " + declared.type.str() +
              (returns ? " %result" : "") + "\n}\n";
}

void BorderWriter::replaceParameter(const TextGlobal &function, StringRef name, StringRef value) {
  // A type of that name could not be told from the parameter.
  if (any_of(piece.types, [&](const TextModule::Type &type) { return type.spelling == name; }))
    return;
  for (StringRef line : split(function.body, '\n'))
    if (line.contains(name))
      for (const Token &token : tokenize(line))
        if (token.text == name)
          edits.push_back({token.text, value.str()});
}

void BorderWriter::addSharedCallee(const SharedCallee &callee) {
  const TextGlobal &function = *functions.at(callee.function);
  // It is in no cycle, and reaches no indirect call.
  std::string added = " norecurse";
  for (ArrayRef<std::string> rest = callee.inherited; rest.size() >= 2; rest = rest.drop_front(2))
    if (!attributesOf(piece, function).contains(spellString(rest[0])))
      added += " " + spellString(rest[0]) + "=" + spellString(rest[1]);
  StringRef before = !function.addressSpace.empty()     ? function.addressSpace
                     : !function.unnamedAddress.empty() ? function.unnamedAddress
                                                        : function.parameters;
  edits.push_back({before.take_back(0), added});

  // The casts follow the entry's label, if it has one.
  StringRef entry =
      function.body.substr(function.body.starts_with("  ") ? 0 : function.body.find("\n  ") + 1, 0);
  std::string casts;
  for (auto [parameter, common] : zip(parametersOf(function), callee.arguments)) {
    if (isAddressSpace(common)) {
      std::string specific = "%kerf.specific." + utostr(casts.size()),
                  generic = specific + ".again";
      casts += ("  " + specific + " = addrspacecast ptr " + parameter.name + " to ptr " + common +
                "\n  " + generic + " = addrspacecast ptr " + common + " " + specific + " to ptr\n")
                   .str();
      replaceParameter(function, parameter.name, generic);
    } else if (!common.empty()) {
      replaceParameter(function, parameter.name, common);
    }
  }
  edits.push_back({entry, casts});
}

std::string BorderWriter::finish() {
  for (const Reference &use : piece.references)
    if (use.kind == Reference::Kind::Callee)
      if (auto relay = relays.find(&piece.globals[use.target]); relay != relays.end())
        edits.push_back({piece.text.substr(use.offset, use.length), relay->second});
  return applyEdits(piece.text, std::move(edits)) + appended;
}

/// Returns the names that stay external, one to a line, as patterns for the `internalize` pass.
/// Returns nothing if all do.
std::optional<std::string> listPublicNames(const TextModule &whole, const TaskRequest &request,
                                           bool internalizesFunctions) {
  StringMap<bool> staysExternal;
  for (const Summary &callee : request.callees)
    staysExternal[callee.function] = true;
  for (const SharedCallee &callee : request.sharedCallees)
    staysExternal[callee.function] = !callee.savesNothing || request.work == Work::Optimize;

  std::string list;
  bool hasOthers = false;
  for (const TextGlobal &global : whole.globals) {
    if (!global.isDefinition || Symbol{.linkage = global.linkage}.isLocal())
      continue;
    bool isCallable = global.kind == SymbolKind::Function && !global.name.starts_with("kerf.") &&
                      !global.convention.starts_with("amdgpu_kernel");
    if (!staysExternal.try_emplace(global.name, !isCallable || !internalizesFunctions)
             .first->second) {
      hasOthers = true;
      continue;
    }
    for (char letter : global.name)
      (list += isAlnum(letter) || letter == '_' ? "" : "\\") += letter;
    list += '\n';
  }
  return hasOthers ? std::optional(list) : std::nullopt;
}

} // namespace

std::string withBorder(const TextModule &piece, const TaskRequest &request) {
  BorderWriter writer(piece);
  for (auto [number, callee] : enumerate(request.callees))
    writer.addCallee(callee, number, /*needsBody=*/request.work == Work::Optimize);
  for (const SharedCallee &callee : request.sharedCallees)
    writer.addSharedCallee(callee);
  return writer.finish();
}

BackEndJob jobWithBorder(const TextModule &whole, const TaskRequest &request,
                         const CodegenOptions &codegen) {
  // AMDGPU's own pass would make the stand-ins and the shared callees local too.
  BackEndJob job{.passes = "lto<O" + utostr(codegen.optimizerLevel) + ">",
                 .llvmOptions = {"-amdgpu-internalize-symbols=0"}};
  // The optimizer would fold a cast to an address space and back, before it drew its conclusions.
  if (any_of(request.sharedCallees,
             [](const SharedCallee &callee) { return any_of(callee.arguments, isAddressSpace); }))
    job.passes.insert(0, "function(infer-address-spaces),");
  for (size_t number : seq(request.callees.size())) {
    std::string relay = (relayName + Twine(number)).str();
    job.llvmOptions.insert(job.llvmOptions.end(), {"-force-remove-attribute=" + relay + ":noinline",
                                                   "-force-attribute=" + relay + ":alwaysinline"});
  }
  // From LLVM 22 an attribute is forced only once the one that it contradicts is gone.
  if (!request.callees.empty())
    job.passes += ",forceattrs,forceattrs,always-inline";

  job.publicNames = listPublicNames(whole, request, codegen.internalizesFunctions());
  if (job.publicNames)
    job.passes += ",internalize,globaldce";
  return job;
}

bool needsOptimizedText(const TaskRequest &request) {
  return !request.indirectTargets.empty() ||
         any_of(request.sharedCallees, std::mem_fn(&SharedCallee::isCalled));
}

Error readBorder(StringRef optimized, const TaskRequest &request, TaskResult &result) {
  // In text, the scopes of an inlined relay's `noalias` parameters have its name too.
  if (StringRef(result.code)
          .contains(((request.work == Work::Optimize ? "@" : "") + relayName).str()))
    result.needsWholeModule =
        "a call of a shared callee forbids inlining, which kerf needs to reach it";
  if (!needsOptimizedText(request))
    return Error::success();
  Expected<TextModule> module = TextModule::parse(optimized);
  if (!module)
    return module.takeError();

  StringMap<const TextGlobal *> functions = findFunctions(*module);
  for (const SharedCallee &callee : request.sharedCallees) {
    const TextGlobal *function = functions.lookup(callee.function);
    if (!callee.isCalled || !function)
      continue;
    auto summary = std::ranges::find(result.summaries, callee.function, &Summary::function);
    (summary == result.summaries.end() ? result.summaries.emplace_back(callee.function) : *summary)
        .attributes = packAttributes(*module, *function);
  }

  StringSet<> called;
  for (const Reference &use : module->references)
    if (use.kind == Reference::Kind::Callee)
      called.insert(module->globals[use.target].name);
  copy_if(request.indirectTargets, std::back_inserter(result.foundCallees),
          [&](const std::string &target) { return called.contains(target); });
  return Error::success();
}

} // namespace kerf
