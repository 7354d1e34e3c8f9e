#include "toolchain/Probe.h"

#include "process/Process.h"
#include "target/amdgpu/ResourceSymbols.h"
#include "text/Tokens.h"
#include "toolchain/PieceCompiler.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace kerf {
namespace {

/// The optimizer removes `@inlined`.
constexpr StringLiteral twoFunctions = R"(
define internal void @inlined() {
  ret void
}
define void @outer() {
  call void @inlined()
  ret void
}
)";

/// This callee has a frame, and changes registers that the calling convention would have it save.
constexpr StringLiteral trialCallee = R"(
define hidden fastcc i32 @callee(i32 %0) #0 {
  %2 = alloca [24 x i32], addrspace(5)
  %3 = getelementptr i32, ptr addrspace(5) %2, i32 %0
  store volatile i32 %0, ptr addrspace(5) %3
  call void asm sideeffect "", "~{v45},~{s50},~{vcc}"()
  ret i32 %0
}
attributes #0 = { noinline norecurse nounwind }
)";
constexpr StringLiteral trialDeclaration = R"(
declare hidden fastcc i32 @callee(i32) #0
attributes #0 = { noinline norecurse nounwind }
)";
constexpr StringLiteral trialCaller = R"(
define amdgpu_kernel void @kernel(ptr addrspace(1) %0) {
  %2 = call fastcc i32 @callee(i32 1)
  store i32 %2, ptr addrspace(1) %0
  ret void
}
)";

class Prober {
public:
  Prober(Toolchain &toolchain, const CodegenOptions &codegen)
      : toolchain(toolchain), codegen(codegen),
        header("target triple = " + spellString(codegen.triple) + "\n") {}

  Error probe();

private:
  Expected<BackEndRun> compile(const BackEndJob &job);
  std::string readFigureSymbols(StringRef assembly);
  Expected<std::string> tryStandIn() const;
  Expected<std::string> findObstacleToStandIns();

  Toolchain &toolchain;
  const CodegenOptions &codegen;
  std::string header;
};

Expected<BackEndRun> Prober::compile(const BackEndJob &job) {
  Expected<BackEndRun> run = runBackEnd(toolchain, codegen, header + twoFunctions.str(), job);
  if (run && run->hasFailed)
    return makeError(toolchain.isOwn()
                         ? StringRef(run->messages).trim()
                         : "lld cannot compile a trial module with the link's options");
  return run;
}

/// Reads lines such as `.set .Linlined.num_vgpr, 0`. Returns what kerf cannot use in them, if any.
std::string Prober::readFigureSymbols(StringRef assembly) {
  FigureSymbols &figures = toolchain.figures;
  for (StringRef line : split(assembly, '\n')) {
    if (line = line.ltrim(); !line.consume_front(".set "))
      continue;
    StringRef name = line.split(',').first;
    auto [prefix, suffix] = name.split("outer");
    if (name.contains("inlined.")) {
      figures.localPrefix = name.split("inlined").first;
    } else if (is_contained(figureNames, suffix)) {
      figures.externalPrefix = prefix;
      figures.suffixes.push_back(suffix.str());
    } else if (figures.maxima.size() < std::size(maximumNames) &&
               name == maximumNames[figures.maxima.size()]) {
      figures.maxima.push_back(name.str());
    } else {
      return "kerf does not know the resource symbol '" + name.str() + "'";
    }
  }
  // LLVM 19 has no symbols at all. Later only those of named barriers may be lacking.
  if (!figures.areLacking() && (figures.suffixes.size() + 1 < std::size(figureNames) ||
                                figures.maxima.size() < namedBarriers))
    return "this back end keeps only some of the resource symbols";
  return "";
}

/// Returns why a caller cannot be compiled against the summary of its callee, or nothing. The last
/// trial has only the stand-in, whose mask is then checked.
Expected<std::string> Prober::tryStandIn() const {
  std::string declaration = header + trialDeclaration.str();
  TaskRequest requests[] = {
      {.module = header + trialCallee.str(),
       .work = Work::OptimizeAndGenerate,
       .sharedCallees = {{.function = "callee", .isCalled = true, .savesNothing = true}}},
      {.module = declaration + trialCaller.str(), .work = Work::OptimizeAndGenerate},
      {.module = declaration}};
  // The link's own passes have no bearing on a summary.
  Toolchain plain = toolchain;
  plain.optimizerOptions.clear();
  std::vector<Summary> summaries;
  for (TaskRequest &request : requests) {
    request.callees = summaries;
    Expected<TaskResult> result = compilePiece(plain, codegen, request);
    if (!result)
      return result.takeError();
    if (!result->error.empty())
      return makeError("lld failed");
    if (!result->needsWholeModule.empty())
      return "in a trial of stand-ins, " + result->needsWholeModule;
    append_range(summaries, result->summaries);
  }
  return "";
}

Expected<std::string> Prober::findObstacleToStandIns() {
  if (!toolchain.emitsOptimizedModule)
    return "before LLVM 19 only the back end lays out LDS and finds what a callee reads";
  Expected<BackEndRun> run =
      compile({.code = BackEndJob::Code::Assembly, .passes = noPasses.str()});
  if (!run)
    return run.takeError();
  std::string obstacle = readFigureSymbols(run->code);
  return obstacle.empty() ? tryStandIn() : obstacle;
}

Error Prober::probe() {
  toolchain.emitsOptimizedModule = true;
  Expected<BackEndRun> run = compile(
      {.code = BackEndJob::Code::None, .printsModule = true, .passes = "cgscc(inline),globaldce"});
  if (!run)
    return run.takeError();
  toolchain.emitsOptimizedModule = !StringRef(run->text).contains("inlined");

  // The reason is part of every key, so it leaves out the error, which may name a temporary file.
  toolchain.obstacleToStandIns =
      expectedToOptional(findObstacleToStandIns()).value_or(failedTrial.str());
  return Error::success();
}

} // namespace

StringRef Banner::version() const {
  for (StringRef mark : {"LLD ", "clang version "})
    if (StringRef rest = title().split(mark).second; !rest.empty())
      return rest.take_while([](char letter) { return isDigit(letter) || letter == '.'; });
  return "";
}

unsigned Banner::major() const {
  unsigned number = 0;
  return to_integer(version().split('.').first, number, 10) ? number : 0;
}

Expected<Banner> askVersion(std::vector<std::string> words, Cache &cache) {
  Key key = Key("banner").addTool(words.front()).addEnvironment({"LLD_"});
  if (std::optional<Entry> known = cache.load(key))
    return Banner{known->out, known->dependencies};

  words.emplace_back("--version");
  Expected<ProcessResult> run = runProgram(words, {.listsLibraries = true});
  if (!run)
    return run.takeError();
  if (run->out.empty())
    return makeError(words.front() + " --version gave no answer; the temporary folder may be full");
  Banner banner{StringRef(run->out).split('\n').first.str(), run->libraries};
  if (run->status == 0)
    cache.store(key, {.out = banner.line, .dependencies = banner.libraries});
  return banner;
}

Error identifyToolchain(Toolchain &toolchain, Cache &cache) {
  Expected<Banner> lld = askVersion(toolchain.lld, cache);
  if (!lld)
    return lld.takeError();
  if (lld->major() < oldestLlvm)
    return makeError(toolchain.lld.front() + " is '" + lld->title() + "', and kerf needs LLD " +
                     Twine(oldestLlvm) + " or later");
  Expected<Banner> clang = askVersion({toolchain.clang}, cache);
  if (!clang)
    return clang.takeError();
  if (clang->major() != lld->major())
    return makeError(toolchain.clang + " is '" + clang->title() + "', which does not go with '" +
                     lld->title() + "'; set KERF_CLANG to the clang that does");
  std::set<std::string> libraries(lld->libraries.begin(), lld->libraries.end());
  libraries.insert(clang->libraries.begin(), clang->libraries.end());
  toolchain.libraries.assign(libraries.begin(), libraries.end());
  // This came during LLVM 18, from which vendors cut releases too.
  toolchain.dumpsText = lld->major() >= 19;
  return Error::success();
}

Error probeToolchain(Toolchain &toolchain, const CodegenOptions &codegen, Cache &cache) {
  Key key = toolchain.key().add("probe").add(buildIdentity()).addList(codegen.toRecord());
  if (std::optional<Toolchain> known = Toolchain::fromRecord(cache.loadNote(key))) {
    toolchain.emitsOptimizedModule = known->emitsOptimizedModule;
    toolchain.figures = std::move(known->figures);
    toolchain.obstacleToStandIns = std::move(known->obstacleToStandIns);
    return Error::success();
  }
  if (Error error = Prober(toolchain, codegen).probe())
    return error;
  if (toolchain.obstacleToStandIns != failedTrial)
    cache.storeNote(key, toolchain.toRecord());
  return Error::success();
}

} // namespace kerf
