// PATH is a record: the build of kerf, the setup, and then the requests.
//
// PATH.answers grows by an answer at a time, so a worker that is killed loses only one. Each has a
// hash of its request and itself, so what is cut short or damaged on the way is not believed.

#include "steps/Batch.h"

#include "process/RealTool.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

constexpr size_t headerFields = 2;

std::string answersPath(const std::string &path) { return path + ".answers"; }

std::string checksum(const Record &request, StringRef values) {
  return Key("answer").addList(request).add(values).digest();
}

/// `path` is set even if the launch fails.
Error launch(ArrayRef<const Errand *> errands, Launcher &launcher, std::string &path) {
  Record fields = {buildIdentity(), *errands.front()->setup};
  for (const Errand *errand : errands)
    fields.push_back(pack(errand->request));
  if (Error error = launcher.newPath().moveInto(path))
    return error;
  if (Error error = writeFile(path, pack(fields)))
    return error;
  return launcher.run({ownPath(), "worker", path});
}

/// Returns false if an errand has failed, so that another launch is of no use.
bool launchOnce(ArrayRef<const Errand *> errands, Launcher &launcher, BatchOutcome &outcome) {
  std::string path;
  Error error = launch(errands, launcher, path);
  outcome.problem =
      error ? toString(std::move(error))
            : "it ended, but answers are missing or damaged; it must wait for its command";
  if (path.empty())
    return true;
  std::string bytes = contentsOf(answersPath(path));
  for (const std::string &file : {path, answersPath(path)})
    std::ignore = fs::remove(file);

  StringRef rest = bytes;
  for (const Errand *errand : errands) {
    Record fields = unpack(takeField(rest).value_or("")).value_or(Record());
    if (fields.size() == 1) {
      outcome.problem = fields.front();
      return false;
    }
    if (fields.size() != 3 || fields[0] != checksum(errand->request, fields[1]))
      break;
    to_float(fields[2], outcome.answers.emplace_back(unpack(fields[1]).value_or(Record())).seconds);
  }
  return true;
}

} // namespace

BatchOutcome launchBatch(ArrayRef<const Errand *> errands, Launcher &launcher) {
  BatchOutcome outcome;
  for (unsigned attempts = 2; attempts > 0 && outcome.answers.size() < errands.size(); --attempts)
    if (!launcher.isUsable() ||
        !launchOnce(errands.drop_front(outcome.answers.size()), launcher, outcome))
      break;
  return outcome;
}

Error serveBatch(const std::string &path, function_ref<Expected<ErrandRunner>(StringRef)> prepare) {
  Expected<std::string> bytes = readFile(path);
  if (!bytes)
    return makeError(toString(bytes.takeError()) + "; the work folder must be a shared one");
  Record fields = unpack(*bytes).value_or(Record());
  if (fields.size() <= headerFields)
    return fileError(path, "this is not a batch of kerf's");
  if (fields[0] != buildIdentity())
    return makeError("this machine has another build of kerf");
  Expected<ErrandRunner> runner = prepare(fields[1]);
  if (!runner)
    return runner.takeError();

  std::error_code code;
  raw_fd_ostream answers(answersPath(path), code);
  for (StringRef packed : drop_begin(fields, headerFields)) {
    // Not every launcher passes on a signal, but kerf removes the batch when it gives up.
    if (code || !fs::exists(path))
      break;
    Timeline clock;
    Record request = unpack(packed).value_or(Record());
    Expected<Record> result = (*runner)(request);
    std::string values = result ? pack(*result) : "";
    bool hasFailed = !result;
    answers << pack(hasFailed
                        ? pack(toString(result.takeError()))
                        : pack({checksum(request, values), values, std::to_string(clock.now())}));
    answers.flush();
    code = answers.error();
    answers.clear_error();
    if (hasFailed)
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
