#include "link/RealLld.h"

#include "link/DeviceLink.h"
#include "process/Process.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

std::vector<std::string> asElfLinker(const std::string &lld) {
  if (sys::path::filename(lld).starts_with("ld.lld"))
    return {lld};
  return {lld, "-flavor", "gnu"};
}

Error appendArguments(std::vector<std::string> &words, ArrayRef<std::string> arguments,
                      const Scratch &scratch) {
  constexpr size_t longestCommandLine = 1 << 16;
  std::string listed;
  for (const std::string &argument : arguments) {
    for (char character : argument)
      (listed += '\\') += character;
    listed += '\n';
  }
  if (listed.size() <= longestCommandLine) {
    append_range(words, arguments);
    return Error::success();
  }
  Expected<std::string> path = scratch.write("arguments", listed);
  if (!path)
    return path.takeError();
  words.push_back("@" + *path);
  return Error::success();
}

Error checkLldVersion(std::vector<std::string> words, StringRef vendor) {
  words.emplace_back("--version");
  Expected<ProcessResult> run = runProgram(words);
  if (!run)
    return run.takeError();
  if (run->out.empty())
    return make_error<NotServed>(words.front() +
                                 " --version gave no answer; the temporary folder may be full");
  StringRef theirs = StringRef(run->out).split('\n').first.split(" (").first;
  std::string ours = vendor.str() + "LLD " LLVM_VERSION_STRING;
  if (theirs != ours)
    return make_error<NotServed>(words.front() + " is '" + theirs + "', and kerf is built for '" +
                                 ours + "'");
  return Error::success();
}

} // namespace kerf
