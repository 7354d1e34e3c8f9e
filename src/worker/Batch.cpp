// PATH is a record: the build of kerf, the options, ptxas and its identity, and then the requests.
//
// PATH.answers grows by an answer at a time, so a worker that is killed loses only one unit. Each
// has a hash of its request and itself, so what is cut short or damaged on the way is not believed.

#include "worker/Batch.h"

#include "support/OutputFiles.h"
#include "support/Scratch.h"
#include "target/nvptx/Cubins.h"
#include "worker/WorkerProcess.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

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
    stream << pack(
        {buildIdentity(), pack(batch.codegen.toRecord()), batch.ptxas, batch.ptxasIdentity});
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
  if (fields.size() > headerFields)
    codegen = CodegenOptions::fromRecord(unpack(fields[1]).value_or(Record()));
  if (!codegen)
    return fileError(path, "this is not a batch of units");

  Batch batch{std::move(*codegen), fields[2], fields[3], {}};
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

std::vector<Answer> launchOnce(const Batch &batch, const CompileOptions &options, unsigned lane,
                               std::string &reason) {
  std::string path;
  auto launch = [&]() -> Error {
    if (Error error = options.launcher->newPath().moveInto(path))
      return error;
    if (Error error = writeBatch(batch, path))
      return error;
    std::vector<std::string> words = options.workerCommand;
    words.push_back(path);
    return options.launcher->run(words, lane);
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

std::vector<Answer> launchBatch(Batch batch, const CompileOptions &options, unsigned lane,
                                std::string &reason) {
  constexpr unsigned attempts = 2;
  std::vector<Answer> all;
  for (unsigned attempt = 0;
       attempt < attempts && !batch.requests.empty() && options.launcher->isUsable(); ++attempt) {
    std::vector<Answer> answers = launchOnce(batch, options, lane, reason);
    batch.requests.erase(batch.requests.begin(), batch.requests.begin() + std::ssize(answers));
    for (Answer &answer : answers) {
      if (!answer.result.error.empty()) {
        reason = answer.result.error;
        return all;
      }
      all.push_back(std::move(answer));
    }
  }
  return all;
}

Error serveBatch(const std::string &path, std::vector<std::string> workerCommand) {
  Expected<Batch> batch = readBatch(path);
  if (!batch)
    return batch.takeError();
  Assembler assembler{batch->ptxas};
  if (!batch->ptxas.empty() && assemblerKey(assembler).digest() != batch->ptxasIdentity)
    return fileError(batch->ptxas, "this machine lacks it, or has another one or other PTXAS_*");

  std::error_code code;
  raw_fd_ostream answers(answersPath(path), code);
  CompileOptions options{.codegen = batch->codegen, .workerCommand = std::move(workerCommand)};
  WorkerProcess worker(options);
  for (const Record &request : batch->requests) {
    // Not every engine passes on a signal, but kerf removes the batch when it gives up.
    if (code || !sys::fs::exists(path))
      break;
    Timeline clock;
    TaskResult result;
    if (Error error = worker.compile(request, assembler).moveInto(result))
      result.error = toString(std::move(error));
    // It may have been killed, and is worth another attempt.
    else if (!worker.isRunning())
      return makeError(result.error);

    std::string packed = pack(result.toRecord());
    answers << pack(pack({checksum(request, packed), packed, std::to_string(clock.now())}));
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
