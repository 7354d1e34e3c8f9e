// Given IR, clang ignores the options of the source language, and yet its back end takes some of
// its own from them: above all, whether it may fuse operations that the IR does not mark. A job
// with such a flag compiles an empty source instead, into which clang links the piece. That source
// is C++, since one in HIP would define a variable.

#include "toolchain/ClangJob.h"

#include "index/Layout.h"
#include "process/Process.h"
#include "target/nvptx/Ptx.h"
#include "toolchain/BackEndMessage.h"
#include "toolchain/Outline.h"
#include "toolchain/Scaffolding.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral inputName = "piece", linkedName = "linked", outputName = "out",
                        recordName = "record";
constexpr StringLiteral firstFunctionName = "kerf.first", firstFunctionInPtx = "kerf_first";
constexpr StringLiteral emptySourceFolder = "/kerf.empty";
constexpr StringLiteral withoutPasses = "-disable-llvm-passes";

bool endsInPtx(const ClangJob &job) {
  auto triple = find(job.flags, "-triple");
  return !job.endsInBitcode && triple != job.flags.end() && triple[1].starts_with("nvptx");
}

std::string withoutFirstFunction(StringRef ptx) {
  std::vector<Edit> edits;
  for (const PtxEntity &entity : readPtx(ptx))
    if (entity.name == firstFunctionInPtx)
      edits.push_back({entity.text, ""});
  return applyEdits(ptx, std::move(edits));
}

/// Runs clang within `scratch`, so that its files have the same names each time.
Expected<ProcessResult> runJob(const Toolchain &toolchain, const Scratch &scratch, StringRef input,
                               ArrayRef<std::string> options) {
  if (Error error = scratch.write(inputName, input).takeError())
    return error;
  std::vector<std::string> words = {toolchain.clang, "-cc1"};
  append_range(words, toolchain.job->flags);
  append_range(words, options);
  words.insert(words.end(), {"-fno-caret-diagnostics", inputName.str(), "-o", outputName.str()});
  return runProgram(words, RunOptions{.folder = scratch.folder()});
}

Expected<ProcessResult> runUnderLanguage(const Toolchain &toolchain, const Scratch &scratch,
                                         StringRef text, std::vector<std::string> options) {
  Expected<std::string> bitcode = assembleModule(toolchain.clang, text);
  if (Error error = bitcode ? scratch.write(linkedName, *bitcode).takeError() : bitcode.takeError())
    return error;
  // The piece has its own code object version, and names its compiler.
  options.insert(options.end(),
                 {"-mlink-bitcode-file", linkedName.str(), "-mcode-object-version=none",
                  "-fno-ident", "-fdebug-compilation-dir=" + emptySourceFolder.str()});
  return runJob(toolchain, scratch, "", options);
}

/// Remarks and their record make clang track locations, and so give the empty source a compile
/// unit. That is the first in the list, and may be the only reason to state a version of debug
/// info.
std::string withoutEmptyUnit(std::string text) {
  if (!StringRef(text).contains(("directory: \"" + emptySourceFolder + "\"").str()))
    return text;
  auto entriesOf = [&](StringRef list) {
    return StringRef(text).split(("\n" + list + " = !{").str()).second.split('}').first;
  };
  auto replace = [&](StringRef old, const std::string &edited) {
    if (!old.empty())
      text.replace(old.data() - text.data(), old.size(), edited);
  };
  replace(entriesOf("!llvm.dbg.cu"), entriesOf("!llvm.dbg.cu").split(", ").second.str());
  constexpr StringLiteral noUnits = "!llvm.dbg.cu = !{}\n";
  if (size_t at = text.find(noUnits); at != std::string::npos) {
    text.erase(at, noUnits.size());
    StringRef before = StringRef(text).split(" = !{i32 2, !\"Debug Info Version\"").first;
    SmallVector<StringRef> flags(split(entriesOf("!llvm.module.flags"), ", "));
    erase(flags, before.rsplit('\n').second);
    replace(entriesOf("!llvm.module.flags"), join(flags, ", "));
  }
  return text;
}

std::vector<std::string> readMessages(StringRef printed, StringRef record, StringRef code) {
  std::vector<std::string> warnings;
  for (BackEndMessage &message : readBackEndMessages(printed, record)) {
    // A function that was kept only for the sake of other pieces' calls is not in the program.
    StringRef function = message.function;
    bool isCalled = function.starts_with(linkedCopyPrefix) ? code.count((function + "(").str()) > 1
                                                           : code.contains(function);
    function.consume_front(linkedCopyPrefix);
    if (isCalled && function != firstFunctionName)
      warnings.push_back(BackEndMessage{function.str(), message.line}.toWarning());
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
  options.insert(options.end(), {"-x", "ir"});
  Expected<ProcessResult> run = runJob(toolchain, scratch, input, options);
  if (!run)
    return run.takeError();
  if (run->status != 0 || !run->err.empty())
    return makeError("clang cannot join the buckets: " + StringRef(run->err).split('\n').first);
  return readFile(scratch.path(outputName));
}

} // namespace

Expected<TaskResult> compileAsJob(const Toolchain &toolchain, const TaskRequest &request) {
  Expected<TextModule> piece = TextModule::parse(request.module);
  if (!piece)
    return piece.takeError();
  Scaffolding scaffolding(*piece);
  bool endsInBitcode = toolchain.job->endsInBitcode;
  bool isPtx = endsInPtx(*toolchain.job);
  if (optimizes(request.work) && !endsInBitcode && !isPtx)
    scaffolding.defineShownVariables();
  bool hasCopies = exportCopies(*piece, scaffolding);
  bool isUnderLanguage = toolchain.job->flags.back() != "ir";

  bool needsAssembling =
      request.work != Work::Optimize && (hasCopies || (endsInBitcode && isUnderLanguage));
  bool endsInText = request.work == Work::Optimize || needsAssembling;
  std::vector<std::string> options = {endsInText      ? "-emit-llvm"
                                      : endsInBitcode ? "-emit-llvm-bc"
                                      : isPtx         ? "-S"
                                                      : "-emit-obj"};
  if (!optimizes(request.work))
    options.emplace_back(withoutPasses);
  else if (StringRef(request.module).contains("!\"llvm.loop."))
    options.insert(options.end(), {"-opt-record-file", recordName.str(), "-opt-record-passes",
                                   "transform-warning"});
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  // clang links a module as lld does, and so needs the same help to keep its order.
  std::string text = scaffolding.finish(/*isForLld=*/isUnderLanguage);
  if (size_t at = text.find(("@" + firstFunctionName + "(").str()); isPtx && isUnderLanguage)
    text.replace(at + 1, firstFunctionName.size(), firstFunctionInPtx);
  Expected<ProcessResult> run = isUnderLanguage
                                    ? runUnderLanguage(toolchain, *scratch, text, options)
                                    : runJob(toolchain, *scratch, text, options);
  if (!run)
    return run.takeError();
  if (run->status != 0)
    return TaskResult{.error = "clang failed: " + StringRef(run->err).trim().str()};

  TaskResult result{.outline = Outline::of(*piece).toBytes()};
  std::string &code = result.code;
  if (Error error = readFile(scratch->path(outputName)).moveInto(code))
    return error;
  std::string record = contentsOf(scratch->path(recordName));
  result.warnings = readMessages(run->err, record, code);
  if (isPtx && !endsInText) {
    code = withoutFirstFunction(code);
    return result;
  }
  if (Error error = endsInText
                        ? withoutScaffolding(withoutEmptyUnit(std::move(code))).moveInto(code)
                    : endsInBitcode ? Error::success()
                                    : scaffolding.remove(code))
    return error;
  if (Error error = needsAssembling ? convert(toolchain, *scratch, withLinkableCopies(code),
                                              {"-emit-llvm-bc", withoutPasses.str()})
                                          .moveInto(code)
                                    : Error::success())
    return error;
  return result;
}

Expected<std::string> linkAsJob(const Toolchain &toolchain, ArrayRef<StringRef> pieces) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::vector<std::string> options = {"-emit-llvm", withoutPasses.str(), "-disable-llvm-verifier"};
  for (auto [number, piece] : enumerate(pieces.drop_front())) {
    options.insert(options.end(), {"-mlink-bitcode-file", utostr(number)});
    if (Error error = scratch->write(options.back(), piece).takeError())
      return error;
  }
  return convert(toolchain, *scratch, pieces.front(), std::move(options));
}

Expected<std::string> assembleAsJob(const Toolchain &toolchain, StringRef text) {
  // clang writes the summary for LTO only if it runs passes. Those of -O0 find nothing left to do.
  const std::vector<std::string> &flags = toolchain.job->flags;
  bool hasSummary = is_contained(flags, "-flto=full") || is_contained(flags, "-flto");
  Expected<std::unique_ptr<Scratch>> scratch = Scratch::create();
  if (!scratch)
    return scratch.takeError();
  return convert(toolchain, **scratch, text,
                 {"-emit-llvm-bc", hasSummary ? "-O0" : withoutPasses.str()});
}

} // namespace kerf
