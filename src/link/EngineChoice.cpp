#include "link/EngineChoice.h"

#include "link/SelfTest.h"
#include "process/RealTool.h"
#include "support/Path.h"
#include "toolchain/Probe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SHA256.h"
#include "llvm/Support/VCSRevision.h"

using namespace llvm;

namespace kerf {
namespace {

/// Unlike back ends share a version, as ROCm 7.2 and 7.12 do, so the version alone proves nothing.
/// An lld is kerf's own if it names the same commit. One that names none, as Debian's, must be the
/// very file that kerf was built beside.
bool isOwnBuild(const Banner &lld, Cache &cache) {
  // LLVM's own version may end in "git", which lld leaves out.
  if (lld.version() != Banner{"LLD " LLVM_VERSION_STRING}.version())
    return false;
#ifdef LLVM_REVISION
  if (!StringRef(LLVM_REVISION).empty() && lld.line.find(LLVM_REVISION) != std::string::npos)
    return true;
#endif
  return any_of(lld.libraries, [&](const std::string &path) {
    if (!sys::path::filename(path).contains("lld"))
      return false;
    Key key = Key("SHA-256").addInstalled(path);
    Record hash = cache.load(key).value_or(Record());
    if (hash.empty()) {
      std::string bytes = expectedToOptional(readFile(path)).value_or("");
      hash = {toHex(SHA256::hash(arrayRefFromStringRef(bytes)), /*LowerCase=*/true)};
      cache.store(key, hash);
    }
    return hash.front() == KERF_LLD_SHA256;
  });
}

/// Returns why the native engine cannot serve, or nothing.
std::string findObstacleToNative(const EngineQuestion &question, const Banner &lld,
                                 Services &services) {
  if (!isOwnBuild(lld, services.cache))
    return question.lld.front() + " is '" + lld.title().str() +
           "', and not the build of LLVM " LLVM_VERSION_STRING " that kerf is linked with";
  if (!question.foreignInput.empty())
    return question.foreignInput;
  bool isVendors = !lld.title().starts_with("LLD ");
  if (question.forced || (!isVendors && isTestedProcessor(question.codegen.cpu)))
    return "";
  return runSelfTest({.lld = question.lld, .libraries = lld.libraries}, question.codegen, services);
}

/// Every toolchain keeps its clang beside its lld, though a link to that lld may stand elsewhere.
Expected<std::string> findClang(StringRef lld) {
  SmallString<128> real;
  std::ignore = sys::fs::real_path(lld, real);
  if (sys::Process::GetEnv("KERF_CLANG").value_or("").empty())
    for (StringRef path : {real.str(), lld})
      if (std::string beside = pathIn(sys::path::parent_path(path), "clang");
          sys::fs::can_execute(beside))
        return beside;
  return locateRealTool({"clang", "clang++"}, "KERF_CLANG");
}

} // namespace

StringRef nameOf(Engine engine) { return engine == Engine::Native ? "native" : "portable"; }

Expected<EngineChoice> chooseEngine(const EngineQuestion &question, Services &services) {
  Expected<Banner> lld = askVersion(question.lld, services.cache);
  if (!lld)
    return lld.takeError();
  EngineChoice choice{.reason = question.forced == Engine::Portable
                                    ? "KERF_ENGINE asks for it"
                                    : findObstacleToNative(question, *lld, services)};
  if (choice.reason.empty())
    return choice;
  if (question.forced == Engine::Native)
    return makeError("KERF_ENGINE is native, but " + choice.reason);

  Toolchain &toolchain = choice.toolchain.emplace();
  toolchain = {question.clang, question.lld, question.optimizerOptions};
  if (toolchain.clang.empty())
    if (Error error = findClang(question.lld.front()).moveInto(toolchain.clang))
      return error;
  // The programs run in other folders, and perhaps on other machines.
  for (std::string *path : {&toolchain.clang, &toolchain.lld.front()})
    *path = absolutePath(*path);
  if (Error error = probeToolchain(toolchain, question.codegen, services.cache))
    return error;
  return choice;
}

} // namespace kerf
