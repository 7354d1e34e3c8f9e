// For `-###` clang prints a banner, its own warnings, and then each job on a line:
//
//    "/usr/bin/clang-19" "-cc1" "-triple" "amdgcn-amd-amdhsa" ... "-o" "/tmp/a-gfx90a-1f3.o"
//
// hipcc and amdclang++ pass the flag on, and so need no knowledge here.

#include "driver/Jobs.h"

#include "driver/Wrappers.h"
#include "index/Index.h"
#include "process/Process.h"
#include "support/Descriptors.h"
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
bool isOwnPlan(const DriverPlan &plan, StringRef program) {
  if (auto job = find_if(plan.jobs, std::mem_fn(&Job::isClang)); job != plan.jobs.end())
    return sys::fs::equivalent(job->words.front(), program);
  SmallString<128> real;
  std::ignore = sys::fs::real_path(program, real);
  return any_of(ArrayRef<StringRef>{program, real}, [&](StringRef path) {
    return sys::fs::equivalent(pathIn(plan.installedFolder, sys::path::filename(path)), program);
  });
}

/// A job needs each earlier one that names a temporary file of its own first, and so writes it.
Error findNeeds(std::vector<Job> &jobs, StringRef folder) {
  StringMap<uint32_t> writers;
  for (auto [number, job] : enumerate(jobs)) {
    StringRef previous;
    for (StringRef word : job.words) {
      bool isOutput = previous == "-o" || word.starts_with("-output");
      for (StringRef file : drop_begin(split(word, folder))) {
        auto [writer, isNew] = writers.try_emplace(file.split(",triple=").first.rtrim(','), number);
        // The old driver writes the source of a relocatable link's wrapper so.
        if (isNew && !isOutput)
          return make_error<Declined>("its driver writes a file that no job does");
        if (writer->second != number && !is_contained(job.needs, writer->second))
          job.needs.push_back(writer->second);
      }
      previous = word;
    }
  }
  return Error::success();
}

} // namespace

size_t Job::placeOfValue(StringRef flag) const {
  size_t place = words.size() - 1;
  while (place > 0 && words[place - 1] != flag)
    --place;
  return place;
}

StringRef Job::valueOf(StringRef flag) const {
  size_t place = placeOfValue(flag);
  return place ? StringRef(words[place]) : "";
}

StringRef Job::suffixOf(StringRef start) const {
  for (StringRef word : reverse(words))
    if (word.consume_front(start))
      return word;
  return "";
}

StringRef Job::output() const { return has("-o") ? valueOf("-o") : suffixOf("-output="); }

void Job::setOutput(StringRef path) {
  if (has("-o"))
    words[placeOfValue("-o")] = path;
  else
    *find(reverse(words), ("-output=" + output()).str()) = ("-output=" + path).str();
}

StringRef Job::name() const { return sys::path::filename(words.front()); }

/// A linker's name may have a target before it, and a flavour or a version after it.
bool Job::isLinker() const {
  SmallVector<StringRef> parts;
  SplitString(name(), parts, "-.");
  return any_of(parts, [](StringRef part) { return hasWord("ld lld mold linker", part); });
}

std::vector<std::string> withResponseFiles(ArrayRef<std::string> words) {
  std::vector<std::string> all;
  for (const std::string &word : words) {
    BumpPtrAllocator memory;
    SmallVector<const char *> contents = {word.c_str()};
    if (StringRef file = word; file.consume_front("@") && canBeReadTwice(file))
      consumeError(
          cl::ExpansionContext(memory, cl::TokenizeGNUCommandLine).expandResponseFiles(contents));
    append_range(all, contents);
  }
  return all;
}

bool Job::isForDevice() const {
  // From LLVM 24 the triple names the processor, as in amdgpu9.0a-amd-amdhsa.
  StringRef triple = valueOf("-triple");
  return isClang() && has("-fcuda-is-device") && valueOf("-x").starts_with("hip") &&
         readTriple(triple).isAMDGCN() &&
         (valueOf("-target-cpu").starts_with("gfx") ||
          (triple.consume_front("amdgpu") && !triple.starts_with("-")));
}

static Expected<DriverPlan> readJobs(StringRef printed) {
  DriverPlan plan;
  while (!printed.empty()) {
    if (printed.starts_with(" \""))
      restoreRecordedCommand(plan.jobs.emplace_back(Job{takeWords(printed)}));
    StringRef line;
    std::tie(line, printed) = printed.split('\n');
    if (line.contains("error: "))
      return make_error<Declined>("its driver reports an error");
    if (StringRef folder = line; folder.consume_front("InstalledDir: "))
      plan.installedFolder = folder;
    if (!line.empty() && none_of(bannerMarks, [&](StringRef mark) { return line.contains(mark); }))
      (plan.err += line) += '\n';
  }
  return plan;
}

static Expected<DriverPlan> withNeeds(Expected<DriverPlan> plan, StringRef folder) {
  if (Error error = plan ? findNeeds(plan->jobs, folder) : Error::success())
    return error;
  return plan;
}

Expected<DriverPlan> readDriverPlan(StringRef printed, StringRef folder) {
  return withNeeds(readJobs(printed), folder);
}

Expected<DriverPlan> askDriver(ArrayRef<std::string> command, const Scratch &scratch,
                               bool isOnTerminal) {
  if (Job job{command}; job.isClang())
    return DriverPlan{{std::move(job)}};
  return withNeeds(listJobs(command, scratch, isOnTerminal), scratch.folder());
}

Expected<DriverPlan> listJobs(ArrayRef<std::string> command, const Scratch &scratch,
                              bool isOnTerminal) {
  // Further on, an option that lacks its value would take the flag for that.
  std::vector<std::string> words = command;
  words.insert(
      find_if(words, [](StringRef word) { return word.starts_with("-") || word.starts_with("@"); }),
      "-###");
  Expected<ProcessResult> run = runProgram(words, {.listsLibraries = false,
                                                   .variables = {"TMPDIR=" + scratch.folder()},
                                                   .errorsGoToTerminal = isOnTerminal});
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return make_error<Declined>("its driver reports an error");
  Expected<DriverPlan> plan = readJobs(run->err);
  if (!plan)
    return plan;
  if (kindOfProgram(command.front()) == ProgramKind::Clang && !isOwnPlan(*plan, command.front()))
    return make_error<Declined>("'" + Job{command}.name() + "' is a wrapper around another clang");
  plan->out = std::move(run->out);
  return plan;
}

} // namespace kerf
