// PATH is a record: the build of kerf, the options, the toolchain's identity, the toolchain, and
// then the requests.
//
// PATH.answers grows by an answer at a time, so a worker that is killed loses only one task. Each
// has a hash of its request and itself, so what is cut short or damaged on the way is not believed.

#include "worker/Batch.h"

#include "support/OutputFiles.h"
#include "support/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <chrono>

using namespace llvm;

namespace kerf {
namespace {

constexpr size_t headerFields = 4;

std::string answersPath(const std::string &path) { return path + ".answers"; }

std::string checksum(const Record &request, StringRef result) {
  return Key("answer").addList(request).add(result).digest();
}

Error writeBatch(const Batch &batch, const std::string &path) {
  OutputFiles file;
  file.writeNewFilesInPlace();
  auto write = [&](raw_ostream &stream) {
    stream << pack({buildIdentity(), pack(batch.codegen.toRecord()), batch.toolsIdentity,
                    pack(batch.toolchain.toRecord())});
    for (const Record &request : batch.requests)
      stream << pack(pack(request));
  };
  if (Error error = file.write(path, write))
    return error;
  return file.commit();
}

Expected<Batch> readBatch(const std::string &path) {
  Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return makeError(toString(bytes.takeError()) + "; the work folder must be a shared one");
  Record fields = unpack(*bytes).value_or(Record());
  if (!fields.empty() && fields.front() != buildIdentity())
    return makeError("this machine has another build of kerf");
  std::optional<CodegenOptions> codegen;
  std::optional<Toolchain> toolchain;
  if (fields.size() > headerFields) {
    codegen = CodegenOptions::fromRecord(unpack(fields[1]).value_or(Record()));
    toolchain = Toolchain::fromRecord(unpack(fields[3]).value_or(Record()));
  }
  if (!codegen || !toolchain)
    return fileError(path, "this is not a batch of tasks");

  Batch batch{std::move(*codegen), fields[2], std::move(*toolchain)};
  for (StringRef request : drop_begin(fields, headerFields))
    batch.requests.push_back(unpack(request).value_or(Record()));
  return batch;
}

std::vector<Answer> readAnswers(const Batch &batch, const std::string &path) {
  std::string bytes = expectedToOptional(readFile(answersPath(path))).value_or("");
  StringRef rest = bytes;
  std::vector<Answer> answers;
  for (const Record &request : batch.requests) {
    Record fields = unpack(takeField(rest).value_or("")).value_or(Record());
    if (fields.size() != 3 || fields[0] != checksum(request, fields[1]))
      break;
    std::optional<TaskResult> result = TaskResult::fromRecord(unpack(fields[1]).value_or(Record()));
    if (!result)
      break;
    answers.push_back({std::move(*result)});
    to_float(fields[2], answers.back().seconds);
  }
  return answers;
}

std::vector<Answer> launchOnce(const Batch &batch, Launcher &launcher,
                               std::vector<std::string> words, unsigned lane, std::string &reason) {
  std::string path;
  auto launch = [&]() -> Error {
    if (Error error = launcher.newPath().moveInto(path))
      return error;
    if (Error error = writeBatch(batch, path))
      return error;

    words.push_back(path);
    return launcher.run(words, lane);
  };
  Error error = launch();
  reason = error ? toString(std::move(error))
                 : "it ended, but answers are missing or damaged; it must wait for its command";
  if (path.empty())
    return {};
  std::vector<Answer> answers = readAnswers(batch, path);
  for (const std::string &file : {path, answersPath(path)})
    std::ignore = sys::fs::remove(file);
  return answers;
}

} // namespace

BatchOutcome launchBatch(Batch batch, Launcher &launcher, ArrayRef<std::string> workerCommand,
                         unsigned lane) {
  constexpr unsigned attempts = 2;
  BatchOutcome outcome;
  for (unsigned attempt = 0; attempt < attempts && !batch.requests.empty() && launcher.isUsable();
       ++attempt) {
    std::vector<Answer> answers = launchOnce(batch, launcher, workerCommand, lane, outcome.problem);
    batch.requests.erase(batch.requests.begin(), batch.requests.begin() + std::ssize(answers));
    for (Answer &answer : answers) {
      if (!answer.result.error.empty()) {
        outcome.problem = answer.result.error;
        return outcome;
      }
      outcome.answers.push_back(std::move(answer));
    }
  }
  return outcome;
}

Error serveBatch(const std::string &path, std::vector<std::string> workerCommand) {
  Expected<Batch> batch = readBatch(path);
  if (!batch)
    return batch.takeError();
  if (batch->toolchain.isOwn())
    batch->toolchain.lld = std::move(workerCommand);
  WorkerSetup setup{.codegen = batch->codegen, .toolchain = batch->toolchain};
  Key tools = setup.toolchain.key();
  if (tools.digest() != batch->toolsIdentity)
    return fileError(setup.toolchain.job ? setup.toolchain.clang : setup.toolchain.lld.front(),
                     "this machine lacks it, or has another one or other variables for it");

  std::error_code code;
  raw_fd_ostream answers(answersPath(path), code);
  for (const Record &request : batch->requests) {
    // Not every launcher passes on a signal, but kerf removes the batch when it gives up.
    if (code || !sys::fs::exists(path))
      break;
    auto start = std::chrono::steady_clock::now();
    TaskResult result = runTask(setup, request);
    if (!tools.isCurrent())
      return makeError("a tool was replaced during the batch");

    std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    std::string packed = pack(TaskResult(result).toRecord());
    answers << pack(pack({checksum(request, packed), packed, std::to_string(time.count())}));
    answers.flush();
    code = answers.error();
    answers.clear_error();
    if (!result.error.empty())
      break;
  }
  if (!code) {
    answers.close();
    code = answers.error();
    answers.clear_error();
  }
  return code ? make_error<WriteError>(answersPath(path), code) : Error::success();
}

} // namespace kerf
