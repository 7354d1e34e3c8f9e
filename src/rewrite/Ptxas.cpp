// ptxas must see a source's whole PTX, but from CUDA 12.8 it can compile the kernels on several
// threads. Under `--split-compile N` they keep their code, and the file differs in two ways:
//
//   - Its symbols have another order than without the flag, or with N = 1. So N is at least 2.
//   - A note may quote the flag. So N has one digit, which is then set to 2.
//
// With `-c` the flag changes the code as well, and with `-v` the order of the messages.

#include "rewrite/Ptxas.h"

#include "steps/ThreadedJob.h"
#include "support/Descriptors.h"
#include "support/Files.h"
#include "support/Words.h"

#include "llvm/Object/ELF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral splitFlag = "--split-compile", leastThreads = "2";
static_assert(mostThreadsOfJob < 10);

/// The job is known to give the same code and messages on several threads.
bool maySplit(ArrayRef<std::string> flags) {
  return all_of(flags, [](StringRef flag) {
    return hasWord("-m64 -m32 -O1 -O2 -O3 -lineinfo --gpu-name --output-file", flag) ||
           flag.starts_with("sm_");
  });
}

/// Only `-Xcuda-ptxas` gives such a flag, which reads or writes more files than the job's two.
bool mayNameFile(StringRef flag) {
  return flag != "--output-file" &&
         (flag.contains('/') || flag.contains("file") || flag.contains("trace") ||
          flag.contains("stats") || flag.starts_with("-o") || hasContents(flag) ||
          hasContents(flag.split('=').second));
}

Error hideThreads(StringRef path) {
  std::string cubin;
  if (Error error = readFile(path).moveInto(cubin))
    return error;
  Expected<object::ELF64LEFile> file = object::ELF64LEFile::create(cubin);
  auto sections = file ? file->sections() : file.takeError();
  if (!sections)
    return sections.takeError();
  constexpr StringLiteral quoted = " -split-compile ";
  for (const auto &section : *sections) {
    StringRef note = StringRef(cubin).substr(section.sh_offset, section.sh_size);
    if (StringRef rest = section.sh_type == ELF::SHT_NOTE ? note.split(quoted).second : "";
        !rest.empty())
      cubin[rest.begin() - cubin.data()] = leastThreads.front();
  }
  return writeFile(path, cubin);
}

/// Returns whether the run has made the job's output. One that says anything is done again as the
/// driver has it, for the sake of the messages.
Expected<bool> runSplit(StepContext &context) {
  Job job = context.step.job;
  if (job.words.back() == "1")
    job.words.back() = leastThreads;
  Expected<ProcessResult> run = context.run(job, /*listsLibraries=*/true);
  if (!run)
    return run.takeError();
  Result &result = context.step.result;
  if (run->status == 0 && run->out.empty() && run->err.empty()) {
    result.add(std::move(*run));
    if (Error error = hideThreads(job.output()))
      return error;
    return true;
  }
  bool lacksFlag = run->status != 0 && StringRef(run->err).contains(splitFlag.drop_front());
  // After a failure by chance, the same input would have given other bytes.
  result.isRepeatable &= run->status == 0 || lacksFlag;
  result.choices.push_back(std::string("running ptxas on one thread, because ") +
                           (lacksFlag ? "it is older than CUDA 12.8" : "it has messages"));
  return false;
}

Error assemble(const Job &job, StepContext &context) {
  Expected<bool> isDone = context.step.job.words == job.words ? false : runSplit(context);
  if (!isDone || *isDone)
    return isDone.takeError();
  Expected<ProcessResult> run = context.run(job, /*listsLibraries=*/true);
  if (!run)
    return run.takeError();
  // The joined PTX has other lines than the compiler's.
  if (run->status == 0 && StringRef(run->err).contains(", line "))
    return decline(Counter::Message, "only the compiler's own PTX has the lines that ptxas names");
  context.step.result.add(std::move(*run));
  return Error::success();
}

/// The key can be made only once the PTX is there.
Expected<StepGraph> plan(const Job &job, StringRef input) {
  std::vector<std::string> flags(job.words.begin() + 1, job.words.end());
  erase_if(flags, [&](StringRef word) { return word == input || word == job.output(); });
  Step step{.name = "ptxas", .job = job, .action = [job](StepContext &context) {
              return assemble(job, context);
            }};
  if (maySplit(flags))
    step.job.words.insert(step.job.words.end(), {splitFlag.str(), threadsWord.str()});
  else
    step.result.choices.emplace_back(
        "running ptxas on one thread, because its flags might then give other code or messages");

  step.result.isRepeatable = none_of(flags, mayNameFile);
  if (step.result.isRepeatable) {
    Key key("ptxas");
    key.add(buildIdentity()).addTool(job.words.front()).addEnvironment({"PTXAS_"}).addList(flags);
    if (Error error = key.addFile(input))
      return error;
    step.cache = {.hit = Counter::AssemblerHit, .keys = {key}, .files = {job.output().str()}};
  }
  return StepGraph{step};
}

} // namespace

void assembleInParallel(StepGraph &graph) {
  for (Step &step : graph) {
    // `--ptxas-path` may give it any name. A device, such as /dev/null, cannot be read back.
    if (!step.job.has("--gpu-name") || step.in.size() != 1 || step.job.output().empty() ||
        sys::fs::get_file_type(step.job.output()) == sys::fs::file_type::character_file)
      continue;
    step.name.clear();
    step.action = [job = std::exchange(step.job, {}), input = step.in.front()](StepContext &) {
      return plan(job, input);
    };
  }
}

} // namespace kerf
