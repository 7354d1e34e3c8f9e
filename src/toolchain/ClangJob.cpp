#include "toolchain/ClangJob.h"

#include "index/Layout.h"
#include "process/Process.h"
#include "target/Remarks.h"
#include "toolchain/Scaffolding.h"
#include "toolchain/TextAspects.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral inputName = "piece", outputName = "out", recordName = "record";
constexpr StringLiteral noPasses = "-disable-llvm-passes";

/// Runs clang within `scratch`, so that its files have the same names each time.
Expected<ProcessResult> runJob(const Toolchain &toolchain, const Scratch &scratch, StringRef input,
                               ArrayRef<std::string> options) {
  if (Error error = scratch.write(inputName, input).takeError())
    return error;
  std::vector<std::string> words = {toolchain.clang, "-cc1"};
  append_range(words, toolchain.job->flags);
  append_range(words, options);
  words.insert(words.end(), {"-fno-caret-diagnostics", "-Wno-unknown-warning-option", "-x", "ir",
                             inputName.str(), "-o", outputName.str()});
  return runProgram(words, RunOptions{.folder = scratch.folder(), .listsLibraries = false});
}

/// A warning about a loop does not name its function, but the record of optimizations does, and in
/// the same order.
std::vector<StringRef> findFunctionsWithWarnings(StringRef record) {
  std::vector<StringRef> functions;
  bool isWarning = false;
  for (StringRef line : split(record, '\n')) {
    if (line.consume_front("--- !"))
      isWarning = line == "Failure";
    else if (isWarning && line.consume_front("Function:"))
      functions.push_back(line.trim(" '"));
  }
  return functions;
}

std::vector<std::string> readMessages(StringRef printed, StringRef record, StringRef code) {
  std::vector<StringRef> warned = findFunctionsWithWarnings(record);
  constexpr StringLiteral aboutLoop = "=transform-warning]";
  if (warned.size() != printed.count(aboutLoop))
    warned.assign(printed.count(aboutLoop), "");

  std::vector<std::string> warnings;
  ArrayRef<StringRef> rest = warned;
  StringRef remarkedOn;
  for (StringRef line : split(printed, '\n')) {
    if (StringRef name = line.split(remarkHeading).second; !name.empty())
      remarkedOn = name.split(" [").first;
    StringRef function = line.ends_with(aboutLoop)        ? rest.consume_front()
                         : line.starts_with(remarkPrefix) ? remarkedOn
                                                          : "";
    // A function that was kept only for the sake of other pieces' calls is not in the program.
    bool isCalled = function.starts_with(linkedCopyPrefix) ? code.count((function + "(").str()) > 1
                                                           : code.contains(function);
    function.consume_front(linkedCopyPrefix);
    if (!line.empty() && isCalled)
      warnings.push_back(BackEndMessage{function.str(), line.str()}.toWarning());
  }
  return warnings;
}

/// LLVM infers nothing of a `linkonce_odr` function, and would fit a local one to this piece's
/// calls. So a function that the pieces share is external while it is optimized. Returns whether
/// there is any.
bool exportCopies(const TextModule &piece, Scaffolding &scaffolding) {
  bool hasAny = false;
  for (TextGlobal global : piece.globals) {
    if (!global.body.empty() && global.name.starts_with(linkedCopyPrefix)) {
      global.linkage = Linkage::External;
      scaffolding.replace(global);
      hasAny = true;
    }
  }
  return hasAny;
}

std::string withLinkableCopies(StringRef text) {
  std::string edited;
  for (StringRef line : split(text, '\n')) {
    if (line.contains(linkedCopyPrefix) && line.consume_front("define hidden "))
      edited += "define linkonce_odr hidden ";
    (edited += line) += '\n';
  }
  return edited;
}

Expected<std::string> convert(const Toolchain &toolchain, const Scratch &scratch, StringRef input,
                              std::vector<std::string> options) {
  options.emplace_back(noPasses);
  Expected<ProcessResult> run = runJob(toolchain, scratch, input, options);
  if (!run)
    return run.takeError();
  if (run->status != 0 || !run->err.empty())
    return makeError("clang cannot join the pieces: " + StringRef(run->err).split('\n').first);
  return readFile(scratch.path(outputName));
}

} // namespace

BackEndMessage BackEndMessage::fromWarning(StringRef warning) {
  auto [function, line] = warning.drop_front().split("' ");
  return {function.str(), line.str()};
}

Expected<TaskResult> compileAsJob(const Toolchain &toolchain, const TaskRequest &request) {
  Expected<TextModule> piece = TextModule::parse(request.module);
  if (!piece)
    return piece.takeError();
  Scaffolding scaffolding(*piece);
  bool endsInBitcode = toolchain.job->endsInBitcode;
  if (optimizes(request.work) && !endsInBitcode)
    scaffolding.defineShownVariables();
  bool hasCopies = exportCopies(*piece, scaffolding);

  bool endsInText = request.work == Work::Optimize || hasCopies;
  std::vector<std::string> options = {endsInText      ? "-emit-llvm"
                                      : endsInBitcode ? "-emit-llvm-bc"
                                                      : "-emit-obj"};
  if (!optimizes(request.work))
    options.emplace_back(noPasses);
  else if (StringRef(request.module).contains("!\"llvm.loop."))
    options.insert(options.end(), {"-opt-record-file", recordName.str(), "-opt-record-passes",
                                   "transform-warning"});
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  Expected<ProcessResult> run =
      runJob(toolchain, *scratch, scaffolding.finish(/*isForLld=*/false), options);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return TaskResult{.error = "clang failed: " + StringRef(run->err).trim().str()};

  TaskResult result{.aspects = findAspects(*piece)};
  std::string &code = result.code;
  if (Error error = readFile(scratch->path(outputName)).moveInto(code))
    return error;
  std::string record = expectedToOptional(readFile(scratch->path(recordName))).value_or("");
  result.warnings = readMessages(run->err, record, code);
  if (Error error = hasCopies ? assembleAsJob(toolchain, withLinkableCopies(code)).moveInto(code)
                    : endsInBitcode ? Error::success()
                    : endsInText    ? withoutScaffolding(code).moveInto(code)
                                    : scaffolding.remove(code))
    return error;
  return result;
}

Expected<std::string> linkAsJob(const Toolchain &toolchain, ArrayRef<StringRef> pieces) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::vector<std::string> options = {"-emit-llvm", "-disable-llvm-verifier"};
  for (auto [number, piece] : enumerate(pieces.drop_front())) {
    options.insert(options.end(), {"-mlink-bitcode-file", utostr(number)});
    if (Error error = scratch->write(options.back(), piece).takeError())
      return error;
  }
  return convert(toolchain, *scratch, pieces.front(), std::move(options));
}

Expected<std::string> assembleAsJob(const Toolchain &toolchain, StringRef text) {
  Expected<std::unique_ptr<Scratch>> scratch = Scratch::create();
  return scratch ? convert(toolchain, **scratch, text, {"-emit-llvm-bc"}) : scratch.takeError();
}

} // namespace kerf
