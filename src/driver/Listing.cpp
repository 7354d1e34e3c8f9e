// For `-###` clang prints a banner, its own warnings, and then each job on a line:
//
//    "/usr/bin/clang-19" "-cc1" "-triple" "amdgcn-amd-amdhsa" ... "-o" "/tmp/a-gfx90a-1f3.o"
//
// hipcc and amdclang++ pass the flag on, and so need no knowledge here.

#include "driver/Listing.h"

#include "driver/Wrappers.h"
#include "process/Process.h"
#include "settings/Counters.h"
#include "support/Path.h"
#include "support/Words.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral bannerMarks[] = {"clang version ",
                                         "Target: ",
                                         "Thread model: ",
                                         "InstalledDir: ",
                                         "Build config: ",
                                         "Configuration file: ",
                                         "configuration file directory: ",
                                         " (in-process)"};

/// A word is in quotes, within which a backslash escapes. It may have a line break.
std::vector<std::string> takeWords(StringRef &rest) {
  std::vector<std::string> words;
  while (rest.consume_front(" \"")) {
    std::string &word = words.emplace_back();
    for (; !rest.empty() && !rest.consume_front("\""); rest = rest.drop_front()) {
      if (rest.size() > 1)
        rest.consume_front("\\");
      word += rest.front();
    }
  }
  return words;
}

/// The driver has recorded its own arguments for `-frecord-command-line` and the like, and kerf's
/// `-###` among them. It has put a backslash before each space within an argument.
std::string withoutListingFlag(StringRef recorded) {
  // Intel's driver records the command twice, after the length of the first.
  constexpr StringLiteral counted = "ProducerFlags_";
  size_t length = 0;
  if (StringRef rest = recorded; rest.consume_front(counted) && !rest.consumeInteger(10, length)) {
    std::string first = withoutListingFlag(rest.take_front(length));
    return counted.str() + utostr(first.size()) + first + withoutListingFlag(rest.substr(length));
  }
  std::string kept;
  for (StringRef rest = recorded; !rest.empty();) {
    if (rest == " -###" || rest.starts_with(" -### ")) {
      rest.consume_front(" -###");
      continue;
    }
    size_t size = rest.front() == '\\' ? 2 : 1;
    kept += rest.take_front(size);
    rest = rest.substr(size);
  }
  return kept;
}

void restoreRecordedCommand(Job &job) {
  for (auto [flag, word] : zip(job.words, drop_begin(job.words)))
    if (hasWord("-record-command-line -dwarf-debug-flags", flag) ||
        StringRef(word).starts_with("-sox-options="))
      word = withoutListingFlag(word);
}

/// A binary with clang's name may still be a wrapper. clang runs itself for a compiler's job, and
/// says that it is installed in its own folder.
bool isOwnPlan(const Listing &plan, StringRef program) {
  if (auto job = find_if(plan.jobs, std::mem_fn(&Job::isClang)); job != plan.jobs.end())
    return sys::fs::equivalent(job->words.front(), program);
  std::string real = realPath(program);
  return any_of(ArrayRef<StringRef>{program, real}, [&](StringRef path) {
    return sys::fs::equivalent(pathIn(plan.installedFolder, sys::path::filename(path)), program);
  });
}

} // namespace

Expected<Listing> readListing(StringRef printed) {
  Listing plan;
  while (!printed.empty()) {
    if (printed.starts_with(" \""))
      restoreRecordedCommand(plan.jobs.emplace_back(Job{takeWords(printed)}));
    StringRef line;
    std::tie(line, printed) = printed.split('\n');
    if (line.contains("error: "))
      return decline(Counter::DriverError, "its driver reports an error");
    if (StringRef folder = line; folder.consume_front("InstalledDir: "))
      plan.installedFolder = folder;
    if (!line.empty() && none_of(bannerMarks, [&](StringRef mark) { return line.contains(mark); }))
      (plan.err += line) += '\n';
  }
  return plan;
}

Expected<Listing> listJobs(const DriverCommand &command) {
  // Further on, an option that lacks its value would take the flag for that.
  std::vector<std::string> words = command.words;
  words.insert(
      find_if(words, [](StringRef word) { return word.starts_with("-") || word.starts_with("@"); }),
      "-###");
  Expected<ProcessResult> run =
      runProgram(words, {.variables = {"TMPDIR=" + command.scratch.folder()},
                         .errorsGoToTerminal = command.isOnTerminal});
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return decline(Counter::DriverError, "its driver reports an error");
  Expected<Listing> plan = readListing(run->err);
  if (!plan)
    return plan;
  if (kindOfProgram(words.front(), command.wrappers) == ProgramKind::Clang &&
      !isOwnPlan(*plan, words.front()))
    return decline(Counter::UnknownProgram,
                   "'" + Job{words}.name() + "' is a wrapper around another clang");
  plan->out = std::move(run->out);
  return plan;
}

} // namespace kerf
