#include "driver/Glance.h"

#include "driver/Wrappers.h"
#include "process/ProcessTable.h"
#include "process/RealTool.h"
#include "support/Words.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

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
/// These run the command that follows them.
constexpr StringLiteral prefixes = "env cmake sccache distcc icecc";
constexpr StringLiteral sourceExtensions = ".hip .hipi .cu .c .cc .cpp .cxx .C .c++";

/// A distribution's ccache also stands under the compilers' names.
bool isCcache(StringRef program) {
  ErrorOr<std::string> path = sys::findProgramByName(program);
  SmallString<128> real;
  return path && !sys::fs::real_path(*path, real) && sys::path::filename(real) == "ccache";
}

void prepend(const char *variable, const std::string &value, char separator) {
  const char *old = ::getenv(variable);
  ::setenv(variable, (old && *old ? value + separator + old : value).c_str(), /*overwrite=*/1);
}

} // namespace

Glance glanceAt(ArrayRef<const char *> command) {
  Glance glance;
  bool isHip = sys::path::filename(command.front()).contains("hipcc");
  bool isSycl = sys::path::filename(command.front()).starts_with("dpcpp"), linksEarly = false;
  bool onlyCompiles = false, hasSource = false;
  std::string lastSource;
  auto refuse = [&](const Twine &reason) {
    if (glance.reason.empty())
      glance.reason = reason.str();
  };

  BumpPtrAllocator memory;
  SmallVector<const char *> words(command.drop_front());
  // What kerf read from a pipe would be lost to the compiler.
  auto isPipe = [](StringRef word) {
    return word.consume_front("@") && sys::fs::exists(word) && !sys::fs::is_regular_file(word);
  };
  if (any_of(words, isPipe) ||
      errorToBool(
          cl::ExpansionContext(memory, cl::TokenizeGNUCommandLine).expandResponseFiles(words)))
    refuse("only the compiler can read its response file");

  StringRef previous;
  for (StringRef word : words) {
    bool isSource = !word.starts_with("-") && !hasWord("-o -MF -MT -MQ -include", previous) &&
                    hasWord(sourceExtensions, sys::path::extension(word));
    isHip |= (previous == "-x" && word.starts_with("hip")) || word.starts_with("-xhip") ||
             (isSource && sys::path::extension(word).starts_with(".hip")) || word == "--hip-link" ||
             word == "-fgpu-rdc";
    isSycl = (isSycl || word == "-fsycl") && word != "-fno-sycl";
    linksEarly |= word == "-fno-sycl-rdc";
    hasSource |= isSource || word.starts_with("-x");
    onlyCompiles |= hasWord("-c --compile -cc1 --genco", word) || hasWord(noDeviceObject, word);
    if (isSource)
      lastSource = word;
    if (previous == "-o")
      glance.subject = word;
    if (hasWord(noDeviceObject, word))
      refuse("'" + word + "' makes no device object");
    else if (word == "-")
      refuse("it reads standard input or writes standard output");
    else if (hasWord("-v -V --verbose -time", word) ||
             any_of(split(sideOutputStarts, ' '),
                    [&](StringRef start) { return word.starts_with(start); }))
      refuse("kerf cannot keep what '" + word + "' writes");
    previous = word;
  }

  glance.linksSycl = isSycl && !isHip && (!onlyCompiles || linksEarly);
  if (!isHip && !glance.linksSycl)
    glance.reason = isSycl ? "it links no SYCL code" : "it is not a HIP command";
  if (!hasSource && !glance.linksSycl)
    refuse("it has no source to compile");
  if (glance.subject.empty())
    glance.subject = lastSource;
  if (glance.reason.empty() && kindOfProgram(command.front()) == ProgramKind::Unknown)
    refuse("'" + sys::path::filename(command.front()) +
           "' is no compiler that kerf knows, and KERF_WRAPPERS does not name it");
  auto namesCcache = [](StringRef word) { return sys::path::filename(word) == "ccache"; };
  glance.isCcache =
      isHip &&
      (isCcache(command.front()) ||
       (hasWord(prefixes, sys::path::filename(command.front())) && any_of(command, namesCcache)));
  if (glance.isCcache)
    glance.reason = "ccache will start kerf for what it does not have";
  glance.mayCompile = isHip && glance.reason.empty();
  glance.runsSyclJobs = glance.linksSycl && glance.reason.empty();
  glance.mayLink = isHip && !onlyCompiles;
  glance.onlyLinks = !hasSource && !onlyCompiles;
  return glance;
}

std::error_code runUnchanged(ArrayRef<const char *> command, const Glance &glance) {
  // Only this variable reaches the device link under both of clang's offload drivers.
  if (glance.mayLink || glance.linksSycl) {
    if (std::optional<std::string> tools = expectedToOptional(findToolsFolder()))
      prepend("COMPILER_PATH", *tools, ':');
    ::setenv(commandVariable, identifyCommand().c_str(), /*overwrite=*/0);
  }
  // ccache splits its prefix at spaces, and so finds kerf by name.
  if (const char *prefix = ::getenv("CCACHE_PREFIX");
      glance.isCcache && !StringRef(prefix).contains("kerf")) {
    std::string program = ownPath();
    if (StringRef(program).contains(' ')) {
      prepend("PATH", sys::path::parent_path(program).str(), ':');
      program = sys::path::filename(program).str();
    }
    ::setenv("CCACHE_PREFIX", (prefix ? prefix + (" " + program) : program).c_str(), 1);
  }
  SmallVector<const char *> words(command);
  words.push_back(nullptr);
  ::execvp(words.front(), const_cast<char *const *>(words.data()));
  return errnoAsErrorCode();
}

} // namespace kerf
