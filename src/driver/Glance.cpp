#include "driver/Glance.h"

#include "driver/Launchers.h"
#include "driver/Wrappers.h"
#include "process/ProcessTable.h"
#include "process/RealTool.h"
#include "support/Environment.h"
#include "support/ResponseFiles.h"
#include "support/Words.h"

#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral noDeviceObject =
    "-E -M -MM -S -fsyntax-only -emit-ast --precompile --analyze --preprocess --assemble -### "
    "--version --help -help -dumpversion -dumpmachine --offload-host-only --cuda-host-only";
/// The driver itself acts on these, or makes other jobs for them.
constexpr StringLiteral sideOutputStarts =
    "-MJ -save-temps --save-temps -save-stats --save-stats -gen-cdb- -gen-reproducer -fproc-stat- "
    "-print- --print- -ccc-print-";
constexpr StringLiteral sourceExtensions = ".hip .hipi .cu .c .cc .cpp .cxx .C .c++";

} // namespace

Glance glanceAt(ArrayRef<const char *> command, const Settings &settings) {
  Glance glance;
  if (settings.isDisabled)
    return {.refusal = {Counter::Disabled, "kerf is disabled"}};
  glance.compiler = findCompiler(command);
  StringRef compiler = command[glance.compiler], name = sys::path::filename(compiler);
  bool isHip = name.contains("hipcc"), isSycl = name.starts_with("dpcpp"), linksEarly = false;
  bool onlyCompiles = false, hasSource = false, isCuda = false, hasOpenMp = false, namesAmd = false;
  Refusal &refusal = glance.refusal;

  auto [words, problem] = expandResponseFiles(
      std::vector<std::string>(command.begin() + glance.compiler + 1, command.end()));
  if (!problem.empty())
    refusal.add(Counter::Stream, "only the compiler can read its response file");

  StringRef previous;
  for (StringRef word : words) {
    bool isSource = !word.starts_with("-") && !hasWord("-o -MF -MT -MQ -include", previous) &&
                    hasWord(sourceExtensions, sys::path::extension(word));
    isHip |= (previous == "-x" && word.starts_with("hip")) || word.starts_with("-xhip") ||
             (isSource && sys::path::extension(word).starts_with(".hip")) || word == "--hip-link" ||
             word == "-fgpu-rdc";
    isCuda |= (previous == "-x" && word == "cuda") || word == "-xcuda" ||
              (isSource && word.ends_with(".cu"));
    hasOpenMp = (hasOpenMp || word.split('=').first == "-fopenmp") && word != "-fno-openmp";
    if (auto [flag, value] = word.split('=');
        hasWord("--offload-arch -fopenmp-targets --offload-targets", flag))
      namesAmd |= value.contains("gfx") || value.contains("amdg") || value == "native";
    isSycl = (isSycl || word == "-fsycl") && word != "-fno-sycl";
    linksEarly |= word == "-fno-sycl-rdc";
    hasSource |= isSource || word.starts_with("-x");
    onlyCompiles |= hasWord("-c --compile -cc1 --genco", word) || hasWord(noDeviceObject, word);
    if (isSource)
      glance.lastSource = word;
    if (previous == "-o")
      glance.subject = word;
    if (hasWord(noDeviceObject, word))
      refusal.add(Counter::NoObject, "'" + word + "' makes no device object");
    else if (word == "-")
      refusal.add(Counter::Stream, "it reads standard input or writes standard output");
    else if (hasWord("-v -V --verbose -time", word) ||
             any_of(split(sideOutputStarts, ' '),
                    [&](StringRef start) { return word.starts_with(start); }))
      refusal.add(Counter::SideOutput, "kerf cannot keep what '" + word + "' writes");
    previous = word;
  }

  glance.linksSycl = isSycl && !isHip && (!onlyCompiles || linksEarly);
  glance.isOpenMp = hasOpenMp && namesAmd && !isHip && !isCuda && !isSycl;
  bool isClangs = isHip || (isCuda && !isSycl) || glance.isOpenMp;
  if (!isClangs && !isSycl)
    refusal = {Counter::NoDeviceCode, "it has no GPU code that kerf serves"};
  if (name == "nvcc")
    refusal = {Counter::NoDeviceCode, "nvcc hands over no IR"};
  if (!hasSource && !glance.linksSycl && !(glance.isOpenMp && !onlyCompiles))
    refusal.add(Counter::NoObject, "it has no source to compile");
  if (glance.subject.empty())
    glance.subject = glance.lastSource;
  if (!refusal && findCcache(command[glance.compiler]).empty() &&
      kindOfProgram(compiler, settings.wrappers) == ProgramKind::Unknown)
    refusal.add(Counter::UnknownProgram,
                "'" + name +
                    "' is no compiler that kerf knows, and KERF_WRAPPERS does not name it");
  glance.mayCompile = isClangs && !refusal;
  glance.runsSyclJobs = isSycl && !isHip && !refusal;
  glance.mayLink = isHip && !onlyCompiles;
  glance.onlyLinks = !hasSource && !onlyCompiles;
  return glance;
}

void consultCcache(ArrayRef<const char *> command, Glance &glance) {
  if (glance.refusal)
    return;
  Error error = askCcache(command.take_front(glance.compiler + 1)).moveInto(glance.ccachePrefix);
  if (error)
    glance.refusal = {Counter::UnknownProgram, toString(std::move(error))};
  if (glance.refusal || glance.ccachePrefix)
    glance.mayCompile = glance.runsSyclJobs = false;
}

std::error_code runUnchanged(ArrayRef<const char *> command, const Glance &glance,
                             const Settings &settings) {
  // Only this variable reaches the device link under both of clang's offload drivers.
  if (glance.mayLink || glance.linksSycl) {
    if (std::optional<std::string> tools = expectedToOptional(findToolsFolder()))
      setVariable("COMPILER_PATH", withFirstFolder("COMPILER_PATH", *tools));
    setVariable(commandVariable, identifyCommand(settings.commandId));
  }
  if (glance.ccachePrefix)
    putKerfUnderCcache(*glance.ccachePrefix);
  SmallVector<const char *> words(command);
  words.push_back(nullptr);
  ::execvp(words.front(), const_cast<char *const *>(words.data()));
  return errnoAsErrorCode();
}

} // namespace kerf
